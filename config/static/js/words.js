// Scripts hold no words. The page translates each sentence, and a script fills in its {placeholders}.

export const fill = (sentence, values) => sentence.replace(/\{(\w+)\}/g, (_, name) => values[name]);

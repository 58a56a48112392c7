// A tree of variations, and its text in a link. It knows no rules, and nothing of the page.
//
// The text lists the lines, the main line first: "h8.i9.g7-1.j10" is h8 i9 g7, and j10 in place of i9.
// Each later line begins with the number of steps that it shares with the line before it.

export const MOST_STEPS = 5000;
const WORD = /^(?:(o)?([a-zA-Z]\d{1,2})|[a-z]{3,12}|out\d|\d{1,2})$/;

export class Step {
  children = [];

  /** `word` is the step's name. An offer in an opening procedure has an "o" before its cell. */
  constructor(parent = null, word = "") {
    const [, offer, cell] = WORD.exec(word) ?? [];
    Object.assign(this, { parent, word, name: cell ?? word, isOffer: Boolean(offer) });
    this.isMove = word === "pass" || Boolean(cell && !offer);
    this.number = (parent?.number ?? 0) + this.isMove;
  }

  /** The steps from the start to this one. */
  get path() {
    const path = [];
    for (let step = this; step.parent; step = step.parent) path.push(step);
    return path.reverse();
  }

  get names() {
    return this.path.map((step) => step.name);
  }

  /** The end of the line that goes on from here. */
  get end() {
    let step = this;
    while (step.children.length) step = step.children[0];
    return step;
  }

  /** The step with which this one's variation begins, unless it is on the main line. */
  get fork() {
    return this.path.findLast((step) => step.parent.children[0] !== step);
  }

  get size() {
    const found = [...this.children];
    for (const step of found) found.push(...step.children);
    return found.length;
  }

  /** The step of this word after this one, which becomes the last variation if it is new. */
  add(word) {
    const step = new Step(this, word);
    const known = this.children.find((child) => child.name === step.name);
    if (!known) this.children.push(step);
    return known ?? step;
  }

  addLine(words) {
    return words.reduce((step, word) => step.add(word), this);
  }

  /** Takes this step out, and returns a function that puts it back. */
  remove() {
    const siblings = this.parent.children;
    const index = siblings.indexOf(this);
    siblings.splice(index, 1);
    return () => siblings.splice(index, 0, this);
  }

  /** Makes this step's variation the line from which it branched off. */
  promote() {
    const { fork } = this;
    fork?.remove();
    fork?.parent.children.unshift(fork);
  }

  /** The start of the variation before (-1) or after (1) this one, where it has such a neighbour. */
  neighbour(direction) {
    const here = this.parent?.children.length > 1 ? this : this.fork;
    return here?.parent.children[here.parent.children.indexOf(here) + direction];
  }
}

export function writeTree(root) {
  const lines = [];
  const waiting = root.children.toReversed().map((step) => [step, 0]);
  while (waiting.length) {
    let [step, depth] = waiting.pop();
    const words = lines.length ? [depth] : [];
    for (; step; step = step.children[0]) {
      words.push(step.word);
      depth++;
      for (const other of step.children.slice(1).reverse()) waiting.push([other, depth]);
    }
    lines.push(words.join("."));
  }
  return lines.join("-");
}

/** Adds the text's lines to the tree. False if it had to stop at something that is no step. */
export function readTree(text, root) {
  let [path, count] = [[root], 0];
  for (const [index, line] of (text ? text.split("-") : []).entries()) {
    const words = line.split(".");
    const shared = index ? words.shift() : "0";
    if (!/^\d+$/.test(shared) || shared >= path.length) return false;
    path = path.slice(0, Number(shared) + 1);
    for (const word of words) {
      if (!WORD.test(word) || ++count > MOST_STEPS) return false;
      path.push(path.at(-1).add(word));
    }
  }
  return true;
}

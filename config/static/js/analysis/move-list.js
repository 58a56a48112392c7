// The tree as a list of moves. Each variation is indented under the move that it replaces.

import { fill } from "../words.js";

const DEEPEST_INDENT = 4;
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

export class MoveList {
  #buttons = new Map();

  constructor(list, onChoose) {
    Object.assign(this, { list, onChoose, words: list.dataset });
  }

  /** What a step is called, without its number. */
  text({ name, isOffer, isMove }) {
    const { words } = this;
    if (isMove) return name === "pass" ? words.pass : name;
    if (isOffer) return fill(words.offer, { cell: name });
    if (/^out\d$/.test(name)) return fill(words.out, { seat: name.at(-1) });
    if (/^\d+$/.test(name)) return fill(words.declared, { count: name });
    return { black: words.black, white: words.white, add: words.add, offer: words.offerTen }[name] ?? name;
  }

  draw(root) {
    this.#buttons.clear();
    this.list.replaceChildren();
    // Each entry is a step, how deep its line is indented, and whether it begins that line.
    const waiting = root.children.length ? [[root.children[0], 0, false]] : [];
    while (waiting.length) {
      let [step, depth, begins] = waiting.pop();
      const row = make("li", { className: `depth-${Math.min(depth, DEEPEST_INDENT)}${begins ? " begins" : ""}` });
      if (begins) row.append(make("span", { className: "visually-hidden", textContent: this.words.variation }));
      this.list.append(row);
      for (; step; step = step.children[0]) {
        row.append(this.#button(step));
        const [first, ...others] = step.parent.children;
        if (step !== first || !others.length) continue;
        if (step.children.length) waiting.push([step.children[0], depth, false]);
        for (const other of others.reverse()) waiting.push([other, depth + 1, true]);
        break;
      }
    }
  }

  mark(step) {
    this.list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const button = this.#buttons.get(step);
    button?.setAttribute("aria-current", "step");
    this.list.scrollTop = button ? button.offsetTop - (this.list.clientHeight - button.offsetHeight) / 2 : 0;
  }

  #button(step) {
    // The keys reach every move from the list, so the moves stay out of the tab order.
    const button = make("button", { tabIndex: -1, className: step.isMove ? "" : "choice" });
    if (step.isMove) button.append(make("span", { textContent: step.number }), " ");
    button.append(this.text(step));
    button.addEventListener("click", () => {
      this.list.focus({ preventScroll: true });
      this.onChoose(step);
    });
    this.#buttons.set(step, button);
    return button;
  }
}

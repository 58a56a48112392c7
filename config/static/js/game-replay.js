// Which position is shown: the latest, an earlier one, or a suggested line. Each has its own URL.

import { moveName, positionOf } from "./board.js";

const KEYS = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last" };
const STONES_BEFORE_OFFERS = 4;

/** Calls `onStep` with "first", "back", "forward" or "last" for a key that nothing else has used. */
export function onStepKey(onStep) {
  document.addEventListener("keydown", (event) => {
    const plain = !(event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented);
    if (!KEYS[event.key] || !plain || event.target.matches("input, select, textarea")) return;
    event.preventDefault();
    onStep(KEYS[event.key]);
  });
}

export class Replay {
  /** `shown` counts moves, null for the latest; `branch` is {from, moves} or null. */
  constructor({ shown, branch }, onChange) {
    Object.assign(this, { shown, branch, onChange });
    this.list = document.getElementById("moves");
    this.download = document.getElementById("diagram");
    this.analyse = document.getElementById("analyse");
    this.steps = Object.fromEntries([...document.querySelectorAll("[data-step]")].map((a) => [a.dataset.step, a]));
    document.addEventListener("click", (event) => {
      const link = event.target.closest("a[data-move], [data-step], #to-latest");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      if (link.dataset.step) return this.#go(this.#target(link.dataset.step));
      this.branch = null;
      this.#go(Number(link.dataset.move ?? Infinity));
    });
    onStepKey((step) => this.#go(this.#target(step)));
  }

  get isLatest() {
    return this.shown === null;
  }

  /** Takes in the game's latest update and returns the position to draw. */
  position(update) {
    const latest = positionOf(update);
    this.variant = update.game.variant;
    this.played = latest.moves;
    if (!this.branch && this.shown >= this.played.length) this.shown = null;
    const moves = this.#timeline().slice(0, this.shown ?? undefined);
    this.#listMoves(update.procedure?.notes ?? []);
    for (const [step, link] of Object.entries(this.steps)) {
      link.href = this.#url(this.#target(step));
      link.setAttribute("aria-disabled", this.#target(step) === moves.length);
    }
    this.download.search = this.isLatest ? "" : this.#url(moves.length);
    this.analyse.search = `game=${update.game.id}${this.download.search.replace("?", "&")}`;
    if (this.isLatest) return latest;
    if (this.branch) return { moves, suggested: Math.max(0, moves.length - this.branch.from) };
    return { moves, offered: moves.length === STONES_BEFORE_OFFERS ? update.procedure?.offered : [] };
  }

  #timeline() {
    return this.branch ? [...this.played.slice(0, this.branch.from), ...this.branch.moves] : this.played;
  }

  #target(step) {
    const last = this.#timeline().length;
    const now = this.shown ?? last;
    return { first: 0, back: Math.max(0, now - 1), forward: Math.min(last, now + 1), last }[step];
  }

  #url(count) {
    if (this.branch && count >= this.branch.from) {
      const { from, moves } = this.branch;
      return `?move=${from}&line=${moves.map((move) => moveName(move, this.variant))}&step=${count - from}`;
    }
    return count >= this.played.length ? location.pathname : `?move=${count}`;
  }

  #go(count) {
    // Safari throws after 100 such calls in 10 s, which a held arrow key would reach.
    clearTimeout(this.timer);
    const url = this.#url(count);
    this.timer = setTimeout(() => history.replaceState(null, "", url), 120);
    if (this.branch && count < this.branch.from) this.branch = null;
    this.shown = count;
    this.onChange();
  }

  /** `notes` are [the number of moves before it, a sentence]. */
  #listMoves(notes) {
    const names = this.played.map((move) => moveName(move, this.variant));
    const items = [...this.list.querySelectorAll("[data-cell]")];
    let same = 0;
    while (same < items.length && items[same].dataset.cell === names[same]) same++;
    for (const stale of [...items.splice(same), ...this.list.querySelectorAll(".note")]) stale.remove();
    for (const name of names.slice(same)) {
      const [item, link, number] = ["li", "a", "span"].map((tag) => document.createElement(tag));
      link.dataset.move = number.textContent = items.push(item);
      link.href = `?move=${link.dataset.move}`;
      link.tabIndex = -1;
      item.dataset.cell = name;
      link.append(number, ` ${name === "pass" ? this.list.dataset.pass : name}`);
      item.append(link);
      this.list.append(item);
    }
    for (const [after, textContent] of notes) {
      this.list.insertBefore(Object.assign(document.createElement("li"), { className: "note", textContent }), items[after] ?? null);
    }
    const count = Math.min(this.shown ?? Infinity, this.branch?.from ?? this.played.length);
    this.list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = items[count - 1];
    current?.firstElementChild.setAttribute("aria-current", "step");
    this.list.scrollTop = current ? current.offsetTop - this.list.clientHeight / 2 : 0;
  }
}

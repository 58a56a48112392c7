// The grid of buttons over the board: pointer, touch and arrow keys, and the cells' names.

import { cellName, parseCell, piece, ring } from "./board.js";
import { fill } from "./words.js";

// A finger cannot be trusted with a smaller cell, so there the first tap only selects.
const SURE_TAP_PX = 40;
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export class Cells {
  #selected = null;
  #touched = false;
  #stones = new Set();
  #forbidden = new Set();
  #allowed = null; // In a procedure, the only cells that may be chosen.
  #step = null;
  #seat = null;

  /** `onPlay(name)` is called with a chosen cell, also with one that the rules bar, to be told why. */
  constructor(variant, names, onPlay, sureTapPx = SURE_TAP_PX) {
    Object.assign(this, { variant, names, onPlay, sureTapPx });
    this.grid = document.querySelector(".cells");
    this.words = this.grid.dataset;
    this.svg = document.querySelector(".board-area .board");
    this.confirm = document.getElementById("confirm-move");
    this.buttons = [...this.grid.querySelectorAll("button")];
    this.grid.addEventListener("pointerdown", (event) => (this.#touched = event.pointerType !== "mouse"));
    // The mouse leaves the focus alone, so that the arrow keys still step through the moves.
    this.grid.addEventListener("mousedown", (event) => event.preventDefault());
    this.grid.addEventListener("click", (event) => this.#click(event));
    this.grid.addEventListener("keydown", (event) => this.#key(event));
    this.grid.addEventListener("focusin", ({ target }) => {
      for (const button of this.grid.querySelectorAll('[tabindex="0"]')) button.tabIndex = -1;
      target.tabIndex = 0;
    });
    this.grid.addEventListener("pointerover", ({ pointerType, target }) => {
      if (pointerType === "mouse" && !this.#selected) this.#ghost(target.value);
    });
    this.grid.addEventListener("pointerleave", () => this.#selected || this.#ghost(null));
    this.confirm.addEventListener("click", () => this.#play(this.#selected));
  }

  /** `seat` is the seat that may move from this page now, or null. */
  update({ moves, forbidden = [], phase, offered = [], repeats = [], numbers }, seat) {
    const name = (cell) => cellName(cell, this.variant);
    // In a procedure, stones alternate in colour whoever places them.
    this.#seat = seat !== null && phase ? moves.length % 2 : seat;
    this.#step = phase?.step;
    this.#allowed = phase && new Set(phase.cells.map(name));
    this.#stones = new Set(moves.filter(Boolean).map(name));
    this.#forbidden = new Set(forbidden.map(name));
    const { words } = this;
    const stone = (piece, number) => (numbers ? fill(words.numbered, { piece, number }) : piece);
    const labels = new Map([
      ...forbidden.map((cell) => [name(cell), words.forbidden]),
      ...repeats.map((cell) => [name(cell), fill(words.repeat, { number: cell[2] })]),
      ...offered.map((cell, index) => [name(cell), fill(words.offered, { number: index + 1 })]),
      ...moves.flatMap((move, index) => (move ? [[name(move), stone(this.names[move[2]], index + 1)]] : [])),
    ]);
    const explained = new Set(seat === null ? [] : repeats.map(name));
    for (const button of this.buttons) {
      const label = `${button.value}, ${labels.get(button.value) ?? words.empty}`;
      if (button.getAttribute("aria-label") !== label) button.setAttribute("aria-label", label);
      if (this.#landing(button.value) || explained.has(button.value)) button.removeAttribute("aria-disabled");
      else button.setAttribute("aria-disabled", "true");
    }
    this.#select(this.#landing(this.#selected));
  }

  /** Where a stone aimed at this cell would come to rest, if it may be played. */
  #landing(name) {
    if (!name || this.#seat === null) return null;
    if (this.#allowed) return this.#allowed.has(name) ? name : null;
    if (this.#forbidden.has(name) && this.variant.fouls !== "lose") return null;
    if (!this.variant.gravity) return this.#stones.has(name) ? null : name;
    const [, col] = parseCell(name, this.variant);
    for (let row = this.variant.height - 1; row >= 0; row--) {
      const cell = cellName([row, col], this.variant);
      if (!this.#stones.has(cell)) return cell;
    }
    return null;
  }

  #click(event) {
    event.preventDefault();
    const name = event.target.value;
    const cell = this.#landing(name);
    const unsure = this.#touched && event.detail > 0 && event.target.offsetWidth < this.sureTapPx;
    // A foul that loses is played only by the button that says so.
    const loses = this.#forbidden.has(cell);
    if (cell && !loses && (!unsure || cell === this.#selected)) return this.#play(cell);
    this.#select(cell);
    if (loses && !event.detail) this.confirm.focus();
    if (!cell && name && this.#seat !== null && !this.#stones.has(name)) this.onPlay(name);
  }

  #play(cell) {
    this.#select(null);
    this.#ghost(cell);
    this.onPlay(cell);
  }

  #select(cell) {
    this.#selected = cell;
    this.confirm.hidden = !cell;
    const { offer, select, play, lose } = this.words;
    if (cell) this.confirm.textContent = fill(this.#forbidden.has(cell) ? lose : ({ offer, select }[this.#step] ?? play), { cell });
    this.#ghost(cell);
  }

  #ghost(name) {
    for (const old of this.svg.querySelectorAll(".ghost, .aim")) old.remove();
    const cell = this.#landing(name);
    if (!cell) return;
    const ghost = piece(this.svg, ...parseCell(cell, this.variant), this.#seat);
    ghost.classList.add("ghost");
    this.svg.append(ghost);
    if (this.#selected) this.svg.append(ring("aim", ...parseCell(cell, this.variant), 5.4));
  }

  #key(event) {
    if (event.altKey || event.metaKey || event.ctrlKey) return;
    if (event.key === "Escape") return this.#select(null);
    const { width, height } = this.variant;
    const step = ARROWS[event.key] ?? { Home: [0, -width], End: [0, width], PageUp: [-height, 0], PageDown: [height, 0] }[event.key];
    if (!step) return;
    event.preventDefault();
    const [row, col] = parseCell(event.target.value, this.variant);
    const within = (value, size) => Math.max(0, Math.min(size - 1, value));
    const next = this.buttons[within(row + step[0], height) * width + within(col + step[1], width)];
    next.focus();
    this.#ghost(next.value);
  }
}

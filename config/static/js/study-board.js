// The board of study/board_page.html. It shows any position, and reports taps and keys.
// It knows no rules: a position is what Position.as_json gives, in study/queries/positions.py.

import { drawPosition, piece, token } from "./board.js";
import { Cells } from "./game-cells.js";
import { showChoices } from "./game-choices.js";
import { onStepKey } from "./game-replay.js";

const byId = (id) => document.getElementById(id);

/** The JSON at `url`. A refusal, or no answer, is thrown as an Error with `message` and `code`. */
export async function fetchJson(url, options = {}) {
  const asked = { headers: { Accept: "application/json" }, signal: AbortSignal.timeout(10000), ...options };
  const response = await fetch(url, asked).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (answer && response.ok) return answer;
  throw Object.assign(new Error(answer?.detail ?? byId("study").dataset.noAnswer), { code: answer?.code });
}

export class StudyBoard {
  #known = new Map();

  /**
   * `onStep(name)` gets a cell such as "h8", or a choice such as "pass". It may be one that the rules bar.
   * `onKey(step)` gets "first", "back", "forward" or "last", from the arrow keys, Home and End.
   * A finger plays a cell of `sureTapPx` or more with one tap. On a smaller one, the first tap only selects.
   */
  constructor({ onStep, onKey, sureTapPx }) {
    const setup = JSON.parse(byId("board-setup").textContent);
    Object.assign(this, { variant: setup.variant, names: setup.piece_names, position: setup.position, url: setup.position_url });
    this.cells = new Cells(this.variant, this.names, onStep, sureTapPx);
    this.#known.set(String(this.position.steps), this.position);
    byId("choices").addEventListener("click", (event) => {
      if (!event.target.value) return;
      event.preventDefault();
      onStep(event.target.value);
    });
    if (onKey) onStepKey(onKey);
    this.show(this.position);
  }

  /** Asks the referee for the position after these steps. Throws as `fetchJson` does. */
  async positionAfter(steps) {
    const moves = String(steps);
    // The last step goes apart, as `moves` is read leniently: a choice that it skips is filled in.
    const query = `variant=${this.variant.slug}&moves=${steps.slice(0, -1)}&cell=${steps.at(-1) ?? ""}`;
    if (!this.#known.has(moves)) this.#known.set(moves, await fetchJson(`${this.url}?${query}`));
    return this.#known.get(moves);
  }

  /**
   * `marks` are [row, col, a short text, whether it is the best], on empty cells. `foreseen` are stones
   * [row, col, seat] that are yet to be played, drawn with numbers. `hint` rings a [row, col].
   */
  show(position, { playable = true, status = position.status, marks = [], foreseen = [], hint, numbers, fresh } = {}) {
    const { svg } = this.cells;
    this.position = position;
    drawPosition(svg, this.variant, { ...position, hint, numbers, fresh });
    const drawn = svg.querySelector(".position");
    for (const [row, col, text, best] of marks) drawn.append(...token(best ? "best-mark" : "mark", row, col, 3.9, text));
    foreseen.forEach(([row, col, seat], index) => {
      const stone = piece(svg, row, col, seat);
      stone.classList.add("foreseen");
      drawn.append(stone, ...token("suggested", row, col, 2.7, index + 1));
    });
    this.cells.update({ ...position, numbers }, playable ? position.to_move : null);
    showChoices(playable ? position.buttons : []);
    byId("status").textContent = status;
    for (const link of document.querySelectorAll('[data-carries="position"]')) link.search = position.query;
  }

  /** Shows what went wrong, or with no `text` takes that away. */
  complain(text = "") {
    Object.assign(byId("problem"), { textContent: text, hidden: !text });
  }

  /** Tells a screen reader. */
  announce(text) {
    byId("announcer").textContent = text;
  }
}

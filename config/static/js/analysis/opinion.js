// The house's opinion of the position shown: asking for it, and its panel.

import { formData } from "../fragments.js";
import { fetchJson } from "../study-board.js";

// Whoever steps through a game should not start a search at every move.
const SETTLE_MS = 250;
const FIRST_POLL_MS = 250;
const SLOWEST_POLL_MS = 1000;
const LONG_WAIT_MS = 6000;
const RETRY_MS = 5000;
const OFF_COOKIE = "inarow_house=off";

const byId = (id) => document.getElementById(id);
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const isOn = (button) => button.ariaPressed === "true";

export class OpinionPanel {
  #known = new Map();
  #asks = 0;
  #unanswered = ""; // The key of the search that was last asked for, while it is unfinished.
  #position = null;
  opinion = null;

  /** `onChange` is called when the board must be drawn again, and `onStep(name)` with a chosen move. */
  constructor(variant, { onChange, onStep }) {
    Object.assign(this, { variant, onChange, onStep, form: byId("opinion") });
    byId("house").ariaPressed = !document.cookie.includes(OFF_COOKIE);
    for (const button of this.form.querySelectorAll(".switch")) {
      button.addEventListener("click", () => {
        button.ariaPressed = !isOn(button);
        document.cookie = `${OFF_COOKIE}; path=/; max-age=${isOn(byId("house")) ? 0 : 31536000}; samesite=lax`;
        if (this.#position) this.follow(this.#position);
      });
    }
  }

  /** What to draw on the board, as options of `StudyBoard.show`. */
  get drawing() {
    if (!this.opinion) return {};
    const { foreseen, best } = this.opinion;
    if (foreseen.length && isOn(byId("show-proof"))) return { foreseen };
    return { marks: best.flatMap(({ cell, mark }, index) => (cell ? [[...cell, mark, !index]] : [])) };
  }

  /** Shows the opinion of this position as soon as there is one, and gives up on any other. */
  async follow(position) {
    const ask = ++this.#asks;
    this.#position = position;
    if (!isOn(byId("house"))) return this.#show(null, this.form.dataset.off);
    if (position.to_move === null) return this.#show(null, "");
    if (this.#known.has(position.query)) return this.#show(this.#known.get(position.query));
    this.#show(null, this.form.dataset.thinking);
    const began = performance.now();
    await pause(SETTLE_MS);
    for (let wait = FIRST_POLL_MS; ask === this.#asks; wait = Math.min(wait * 1.3, SLOWEST_POLL_MS)) {
      try {
        const opinion = await this.#ask(position);
        if (ask === this.#asks) this.#show(opinion, this.form.dataset[performance.now() - began < LONG_WAIT_MS ? "thinking" : "slow"]);
        if (opinion) return;
        await pause(wait);
      } catch ({ code, message }) {
        if (ask === this.#asks) this.#show(null, message);
        if (code && code !== "analysis_busy") return;
        await pause(RETRY_MS);
      }
    }
  }

  async #ask(position) {
    const body = formData(this.form);
    body.set("variant", this.variant.slug);
    body.set("moves", position.steps);
    body.set("instead_of", this.#unanswered);
    const { key, opinion } = await fetchJson(this.form.action, { method: "POST", body });
    this.#unanswered = opinion ? "" : key;
    if (opinion && !opinion.hurried) this.#known.set(position.query, opinion);
    return opinion;
  }

  #show(opinion, note) {
    const text = opinion?.verdict ?? note;
    const changed = opinion !== this.opinion;
    this.opinion = opinion;
    if (byId("verdict").textContent !== text) byId("verdict").textContent = text;
    this.form.classList.toggle("unsure", !opinion);
    if (opinion) byId("balance").value = opinion.seat ? 1 - opinion.estimate : opinion.estimate;
    if (changed) {
      // A button that goes would take the keyboard's focus with it.
      if (document.activeElement.closest("#best, #proof")) byId("tree").focus({ preventScroll: true });
      byId("best").replaceChildren(...(opinion?.best ?? []).map((candidate) => this.#button(candidate)));
      byId("hurried").hidden = !opinion?.hurried;
      byId("proof").hidden = !opinion?.foreseen.length;
    }
    this.onChange(this.#position);
  }

  #button({ step, text, worth }) {
    const button = Object.assign(document.createElement("button"), { type: "button", className: "button small", value: step });
    button.append(text, " ", Object.assign(document.createElement("span"), { textContent: worth }));
    button.addEventListener("click", () => this.onStep(step));
    return button;
  }
}

// The opening explorer. The server draws its panel, and this fetches that in place of a reload.

import { StudyBoard, fetchJson } from "./study-board.js";

const panel = document.getElementById("explorer");
let shown = JSON.parse(document.getElementById("explorer-setup").textContent);
let latest = 0;

const board = new StudyBoard({
  onStep: (name) => go(`${shown.query}&cell=${name}`),
  onKey: (step) => panel.querySelector(`#go-${step}:not([aria-disabled="true"])`)?.click(),
});

async function go(query, remember = true) {
  const request = ++latest;
  const answer = await fetchJson(`${panel.dataset.url}?${query}`).catch((error) => ({ error }));
  if (request !== latest) return;
  board.complain(answer.error?.message);
  if (answer.error) {
    // This takes away the stone that was aimed, and puts back a box that was ticked.
    board.show(board.position, shown);
    return document.getElementById("sources").reset();
  }
  if (remember && answer.query !== shown.query) history.pushState(null, "", `?${answer.query}`);
  shown = { query: answer.query, marks: answer.marks };
  board.show(answer.position, shown);
  const focused = panel.contains(document.activeElement) && document.activeElement;
  panel.innerHTML = answer.html;
  if (focused) ((focused.id && document.getElementById(focused.id)) || panel).focus({ preventScroll: true });
  board.announce(`${answer.position.status}. ${panel.querySelector("[data-summary]").textContent}`);
}

panel.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-go]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.search.slice(1));
});
panel.addEventListener("change", (event) => go(new URLSearchParams(new FormData(event.target.form))));
addEventListener("popstate", () => go(location.search.slice(1), false));

history.replaceState(null, "", `?${shown.query}`);
board.show(board.position, shown);

// The hint button and the review panel of the game page, which work as plain forms without this.

import { fetchFragment, formData, swapParts } from "./fragments.js";
import { showOnGraph } from "./review-graph.js";
import { fill } from "./words.js";

const POLL_MS = 1000;
const words = document.getElementById("game-words").dataset;
let polling = false;

async function ask(form) {
  try {
    const body = formData(form);
    const response = await fetch(form.action, { method: "POST", body, headers: { Accept: "application/json" } });
    const answer = await response.json();
    return response.ok ? answer : { problem: answer.detail };
  } catch {
    return { problem: words.noAnswer };
  }
}

function markMoves() {
  showOnGraph();
  for (const { dataset } of document.querySelectorAll("#review [data-marked]")) {
    const move = document.querySelector(`#moves a[data-move="${dataset.marked}"]`);
    if (move) move.dataset.sign = dataset.sign;
  }
}

/** Fetches the panel at `url` again and again, while the review is pending. */
async function follow(url) {
  if (polling) return;
  polling = true;
  while (document.querySelector("#review[data-poll]")) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const fragment = await fetchFragment(url);
    if (fragment) swapParts(fragment);
  }
  polling = false;
  markMoves();
  const count = document.querySelectorAll("#review [data-marked]").length;
  document.getElementById("announcer").textContent = fill(words.reviewed, { count });
}

const complain = (detail) => document.dispatchEvent(new CustomEvent("inarow:problem", { detail }));

async function askForReview(form) {
  const { problem } = await ask(form);
  const fragment = !problem && (await fetchFragment(form.action));
  if (!fragment) return complain(problem ?? words.noAnswer);
  swapParts(fragment);
  document.getElementById("review").focus();
  follow(form.action);
}

async function askForHint(form) {
  const note = form.querySelector("[data-answer]");
  note.textContent = words.thinking;
  const answer = await ask(form);
  note.textContent = "";
  if (answer.problem) return complain(answer.problem);
  if (String(answer.seq) !== document.getElementById("game").dataset.seq) return;
  document.dispatchEvent(new CustomEvent("inarow:hint", { detail: answer }));
  note.textContent = answer.text;
  note.dataset.seq = answer.seq;
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.ask) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  await (form.dataset.ask === "review" ? askForReview(form) : askForHint(form));
  form.ariaBusy = "false";
});

document.addEventListener("inarow:rendered", () => {
  markMoves();
  const note = document.querySelector("[data-answer][data-seq]");
  if (note && note.dataset.seq !== document.getElementById("game").dataset.seq) {
    note.textContent = "";
    delete note.dataset.seq;
  }
});

markMoves();
const pending = document.querySelector("#review[data-poll]");
if (pending) follow(pending.dataset.poll);

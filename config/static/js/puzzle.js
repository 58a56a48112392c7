// The puzzle page. The server judges each move, and answers with the board and the panel as they then are.

import { parseCell } from "./board.js";
import { formData, swapParts } from "./fragments.js";
import { StudyBoard, fetchJson } from "./study-board.js";

const REPLY_MS = 400; // The solver's stone stands alone this long, so that the reply is seen to follow it.
const PATIENCE_MS = 45000;

const form = document.getElementById("move-form");
const { judging } = document.getElementById("puzzle").dataset;
const text = (id, root = document) => root.getElementById(id)?.textContent.trim() ?? "";
let status = text("status");
let waiting = false;

const board = new StudyBoard({ onStep: (cell) => send("cell", cell) });
let { position } = board;
board.show(position, { status });

form.addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.submitter.name, event.submitter.value);
});

async function send(field, value) {
  if (waiting) return;
  waiting = true;
  board.complain();
  const body = formData(form);
  body.set(field, value);
  const pause = new Promise((resolve) => setTimeout(resolve, field === "cell" ? REPLY_MS : 0));
  if (field === "cell") showUnjudged(parseCell(value, board.variant));
  try {
    const answer = await fetchJson(form.action, { method: "POST", body, signal: AbortSignal.timeout(PATIENCE_MS) });
    await pause;
    take(answer);
  } catch (error) {
    board.show(position, { status });
    board.complain(error.message);
    // Another tab may have moved, or the move may have been judged and its answer lost.
    await fetchJson(form.action).then(take, () => {});
  }
  waiting = false;
}

function showUnjudged(cell) {
  const barred = position.forbidden.some((other) => String(other) === String(cell));
  const moves = [...position.moves, [...cell, position.to_move]];
  if (!barred) board.show({ ...position, moves, forbidden: [] }, { playable: false, status: judging });
}

function take(answer) {
  const parts = Object.assign(document.createElement("template"), { innerHTML: answer.parts }).content;
  const fresh = answer.position.moves.length > position.moves.length;
  ({ position } = answer);
  status = text("puzzle-status", parts);
  form.elements.seq.value = answer.seq;
  board.announce(`${text("verdict", parts)} ${status}`);
  swapParts(parts);
  board.show(position, { status, fresh });
}

// The analysis board. The tree is kept here, and the server's referee judges every step of it.

import { cellName } from "../board.js";
import { followLastMove, showsNumbers, watchNumbers } from "../game-view.js";
import { StudyBoard } from "../study-board.js";
import { fill } from "../words.js";
import { readLink, writeLink } from "./link.js";
import { MoveList } from "./move-list.js";
import { OpinionPanel } from "./opinion.js";
import { MOST_STEPS, Step } from "./tree.js";

// A slip costs nothing here, so a finger is trusted with a 15x15 board on a phone.
const SURE_TAP_PX = 20;

const byId = (id) => document.getElementById(id);
const words = byId("tree").dataset;
const board = new StudyBoard({ onStep: play, onKey: (key) => go(targets()[key]), sureTapPx: SURE_TAP_PX });
const list = new MoveList(byId("tree"), go);
const house = new OpinionPanel(board.variant, { onChange: draw, onStep: play });

const root = new Step();
const readable = readLink(root, board.variant.slug);
let shown = root.addLine(words.line ? words.line.split(".") : []); // The step that the board shows,
let current = shown; // and the one that it will show once the referee has answered.
let restore = null;
let playing = Promise.resolve();

const targets = () => ({ first: root, back: current.parent ?? root, forward: current.children[0] ?? current, last: current.end });

function draw(position = board.position) {
  board.show(position, { numbers: showsNumbers(), ...house.drawing });
}

function markCurrent() {
  list.mark(current);
  for (const [key, target] of Object.entries(targets())) {
    const link = document.querySelector(`[data-step="${key}"]`);
    link.href = `?variant=${board.variant.slug}&moves=${target.names}`;
    link.ariaDisabled = target === current;
  }
  byId("promote").ariaDisabled = !current.fork;
  byId("delete").ariaDisabled = current === root;
}

async function go(step, news = "") {
  current = step;
  markCurrent();
  let position;
  try {
    position = await board.positionAfter(step.names);
  } catch (error) {
    // The network has failed, or the step came from a link that somebody edited.
    if (step !== current) return;
    current = shown;
    markCurrent();
    return board.complain(error.message);
  }
  if (step !== current) return;
  shown = step;
  board.complain();
  house.follow(position);
  followLastMove();
  writeLink(root, position, board.variant.slug);
  board.announce(`${news} ${step === root ? position.status : fill(words.at, { move: list.text(step), status: position.status })}`);
  // The next step is the likeliest to be wanted.
  if (step.children.length) board.positionAfter(step.children[0].names).catch(() => {});
}

function changed(step, news, undo = null) {
  restore = undo;
  byId("restore").hidden = !restore;
  list.draw(root);
  return go(step, news);
}

function hasRoomFor(count) {
  const fits = root.size + count <= MOST_STEPS;
  if (!fits) board.complain(fill(words.tooMany, { limit: MOST_STEPS }));
  return fits;
}

/** Quick taps are played one after the other, however slow the network. */
function play(name) {
  playing = playing.then(async () => {
    const from = current;
    const known = from.children.find((step) => step.name === name);
    if (known) return go(known);
    if (from.name === name && name !== "pass" && from.isMove) return; // A double tap.
    try {
      const { moves } = await board.positionAfter([...from.names, name]);
      const isOffer = /^[a-z]\d/i.test(name) && moves.length === from.number;
      if (from === current && hasRoomFor(1)) await changed(from.add(isOffer ? `o${name}` : name));
    } catch (error) {
      draw();
      board.complain(error.message);
    }
  });
}

function promote() {
  if (!current.fork) return;
  current.promote();
  changed(current, words.promoted);
}

function remove() {
  if (current === root) return;
  const step = current;
  const putBack = step.remove();
  changed(step.parent, words.deleted, () => {
    putBack();
    byId("tree").focus({ preventScroll: true });
    changed(step);
  });
}

function keepProof() {
  const line = house.opinion.foreseen.map((stone) => cellName(stone, board.variant));
  if (!hasRoomFor(line.length)) return;
  shown.addLine(line);
  changed(shown.add(line[0]));
}

/** What this key does now, if anything. Otherwise it is left to the browser, which scrolls with it. */
function actionOf({ key, shiftKey, target }) {
  if (key === "ArrowUp" && shiftKey) return promote;
  if (key === "Delete" || key === "Backspace") return remove;
  const best = key === " " && !target.closest("button, a, summary") && house.opinion?.best[0];
  if (best) return () => play(best.step);
  const neighbour = (key === "ArrowUp" || key === "ArrowDown") && current.neighbour(key === "ArrowUp" ? -1 : 1);
  return neighbour && (() => go(neighbour));
}

document.addEventListener("keydown", (event) => {
  const plain = !(event.altKey || event.ctrlKey || event.metaKey || event.defaultPrevented);
  const action = plain && !event.target.matches("input, select, textarea") && actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
});
document.querySelector(".steps").addEventListener("click", (event) => {
  const link = event.target.closest("[data-step]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(targets()[link.dataset.step]);
});
byId("promote").addEventListener("click", promote);
byId("delete").addEventListener("click", remove);
byId("restore").addEventListener("click", () => restore());
byId("keep-proof").addEventListener("click", keepProof);
watchNumbers(() => go(current));

await changed(shown);
if (!readable) board.complain(words.unreadable);

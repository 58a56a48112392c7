// The game page, live. Without this script the same page works through its forms and links.

import { cellName, drawPosition, movesOf } from "./board.js";
import { showClocks } from "./clocks.js";
import { fetchFragment, formData, swapParts } from "./fragments.js";
import { Cells } from "./game-cells.js";
import { showChoices } from "./game-choices.js";
import { Replay } from "./game-replay.js";
import { knock } from "./game-sound.js";
import { followLastMove, showsNumbers, watchNumbers } from "./game-view.js";
import { showSeats } from "./seats.js";
import { watch } from "./socket.js";
import { changePageTitle } from "./title.js";
import { fill } from "./words.js";

const byId = (id) => document.getElementById(id);
const setup = JSON.parse(byId("game-setup").textContent);
const words = byId("game-words").dataset;
const root = byId("game");
const moveForm = byId("move-form");
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

let { game, summary, rematch, procedure } = setup.update;
let hint = setup.hint;
let since = performance.now();
let watchers = 0;
let sending = false;
let polling = false;
let partsAsked = 0;

const cells = new Cells(game.variant, setup.piece_names, play);
const replay = new Replay(setup, () => {
  const { moves } = render();
  followLastMove();
  announce(`${sentence(statusText())} ${replay.isLatest ? "" : describe(moves.slice(-1))}`);
});

// A player is known by the seat in which they began, as a swap changes the one that they hold.
const seated = setup.my_players.length;
const isMine = (seat) => setup.my_players.includes(seat.starting_seat);
const isMyTurn = () => game.status === "playing" && !game.paused && game.to_move !== null && isMine(game.seats[game.to_move]);
const stepsOf = ({ steps, moves }) => steps ?? moves;
const announce = (text) => (byId("announcer").textContent = text.trim());
const sentence = (text) => (/\p{Sentence_Terminal}$/u.test(text) ? text : `${text}.`);

function describe(moves) {
  const owner = (seat) => (procedure ? setup.piece_names[seat] : setup.names[seat]);
  return moves.map((move) => (move ? fill(words.played, { name: owner(move[2]), cell: cellName(move, game.variant) }) : words.passed)).join(" ");
}

function statusText() {
  if (replay.branch) return fill(words.line, { number: replay.branch.from });
  if (!replay.isLatest) return fill(words.move, { number: replay.shown, total: game.moves.length });
  if (isMyTurn() && procedure?.prompt) return procedure.prompt;
  if (!isMyTurn() || seated > 1) return summary;
  const last = movesOf(game).at(-1);
  if (game.variant.stones_per_turn === 1 || !last) return words.yourTurn;
  return last[2] === game.to_move ? words.oneMoreStone : words.twoStones;
}

/** Redraws the page, and returns the position that it shows. */
function render(fresh = false) {
  const position = { ...replay.position({ game, procedure }), numbers: showsNumbers() };
  const canMove = isMyTurn() && replay.isLatest;
  drawPosition(cells.svg, game.variant, { ...position, fresh, hint: replay.isLatest && hint });
  cells.update(position, canMove ? game.to_move : null);
  byId("status").textContent = statusText();
  byId("status").classList.toggle("mine", canMove);
  byId("to-latest").hidden = replay.isLatest;
  if (game.status !== "playing") root.querySelector(".typed-move")?.remove();
  changePageTitle((title) => title.replace(/^.*? · /, () => `${isMyTurn() && seated === 1 ? words.yourTurn : summary} · `));
  root.toggleAttribute("data-playing", game.status === "playing" && game.seats.some((seat) => isMine(seat) && !seat.place));
  root.toggleAttribute("data-phase", Boolean(game.phase));
  root.dataset.seq = game.seq;
  showChoices(canMove && procedure ? procedure.buttons : []);
  showSeats(root, game, seated === 1);
  showClocks(root, game, since);
  document.dispatchEvent(new CustomEvent("inarow:rendered"));
  return position;
}

/** What the parts of the page that the server draws depend on. Spectators have no buttons. */
function partsKey() {
  const shared = [game.status, game.paused, game.waiting_for_house, game.outcome, game.seats.map((seat) => seat.place), game.opening, procedure?.news, rematch];
  // Abort and Undo change once each player has moved, which in a procedure can take until its end.
  const early = Math.min(stepsOf(game).length, game.phase ? Infinity : game.opening_length + 2 * game.seats.length + 1);
  return JSON.stringify(seated ? [shared, game.offers, early, game.choices.includes("pass")] : shared);
}

async function refreshParts() {
  const ask = ++partsAsked;
  // A crowd's requests are spread out, and the rating follows the ending by a moment.
  if (!seated) await pause(Math.random() * watchers * 20);
  const waits = game.status === "finished" && (game.rated || game.tournament) ? [700, 2500, 8000] : [];
  for (let failures = 0; ask === partsAsked; ) {
    const fragment = await fetchFragment(setup.parts_url);
    if (ask !== partsAsked) return;
    if (fragment) swapParts(fragment);
    else if (++failures < 10) waits.unshift(2000);
    if (!waits.length) return;
    await pause(waits.shift() + (seated ? 0 : watchers * 20));
  }
}

function receive(update) {
  if (update.game.seq < game.seq) return;
  const before = { game, rematch, key: partsKey() };
  ({ game, summary, rematch, procedure } = update);
  since = performance.now();
  const known = stepsOf(before.game).length;
  const stepped = stepsOf(game).length > known;
  const added = movesOf(game).slice(before.game.moves.length);
  if (game.seq !== before.game.seq) {
    hint = null;
    byId("problem").hidden = true;
  }
  render(added.length > 0 && replay.isLatest);
  if (stepped) {
    knock();
    followLastMove();
  }
  if (game.seq !== before.game.seq) {
    const undone = stepsOf(game).length < known ? words.takenBack : "";
    const news = procedure ? procedure.sentences.slice(known).slice(-12).join(" ") : describe(added.slice(-8));
    announce(`${undone}${news} ${sentence(statusText())}`);
  }
  // A notice stands until its reader's next move, which may be among these.
  const answered = stepped && root.querySelector("[data-notice]");
  if (answered || partsKey() !== before.key) refreshParts();
  if (rematch?.game && !before.rematch?.game && seated) location.assign(`../${rematch.game}/`);
}

function complain(text, link) {
  Object.assign(byId("problem"), { textContent: text, hidden: false });
  if (link) byId("problem").append(" ", Object.assign(document.createElement("a"), { href: link.url, textContent: link.text }));
  byId("problem").scrollIntoView({ block: "nearest" });
}

/** Posts a form's data, again if the network fails: each names its `seq`, so a repeat is harmless. */
async function post(url, body) {
  for (let attempt = 0; attempt < 8; attempt++) {
    try {
      const headers = { Accept: "application/json" };
      const response = await fetch(url, { method: "POST", body, headers, signal: AbortSignal.timeout(8000) });
      if (response.status < 500) {
        const answer = await response.json().catch(() => ({ detail: words.expired }));
        if (!response.ok) return complain(answer.detail, answer.link);
        byId("problem").hidden = true;
        return answer.game.seq > game.seq ? receive(answer) : refreshIfStill(answer);
      }
    } catch {
      // Tried again below.
    }
    complain(words.retrying);
    await pause(1500);
  }
  complain(words.unsent);
}

/** An offer changes no `seq`, so an answer to one cannot be ordered against the socket's news. */
function refreshIfStill(answer) {
  if (JSON.stringify(answer.game.offers) !== JSON.stringify(game.offers)) refreshParts();
}

/** Sends a cell's name or a choice. */
async function play(step) {
  // A double click must not place two stones, but a turn that the socket has announced is open.
  if (sending === game.seq) return;
  const seq = (sending = game.seq);
  const body = formData(moveForm);
  body.set("seq", seq);
  body.set("cell", step);
  await post(moveForm.action, body);
  if (sending === seq) sending = false;
  if (game.seq === seq) render();
}

root.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.matches(".typed-move")) {
    event.preventDefault();
    play(form.elements.cell.value);
    form.reset();
  } else if (event.submitter?.name === "choice") {
    event.preventDefault();
    play(event.submitter.value);
    form.closest("details")?.removeAttribute("open");
  } else if (form.matches("[data-in-place]")) {
    event.preventDefault();
    const body = formData(form);
    body.set("seq", game.seq);
    post(form.action, body);
  }
});

// A question that opens below the edge of a phone's screen would go unseen.
root.addEventListener("toggle", ({ target }) => target.open && target.scrollIntoView({ block: "nearest" }), true);

document.addEventListener("inarow:hint", ({ detail }) => {
  hint = Array.isArray(detail.step) ? detail.step : null;
  render();
  followLastMove();
  announce(fill(words.hint, { advice: detail.text }));
});
document.addEventListener("inarow:problem", ({ detail }) => complain(detail));
watchNumbers(render);

/** A proxy may block sockets, or the server be full of them. Nobody should lose on time for that. */
async function pollWithoutSocket() {
  if (root.dataset.link !== "online") {
    const update = await fetch(setup.news_url, { signal: AbortSignal.timeout(5000) })
      .then((response) => (response.ok ? response.json() : null))
      .catch(() => null);
    if (root.dataset.link !== "online") {
      byId("offline").hidden = polling = Boolean(update);
      if (update) receive(update);
    }
  }
  setTimeout(pollWithoutSocket, seated && game.status === "playing" ? 1000 : 10000);
}

render();
followLastMove(true);
setTimeout(pollWithoutSocket, 3000);
if (game.clock) setInterval(() => showClocks(root, game, since), 100);
watch(`/api/v1/games/${game.id}/watch/`, {
  onLink(online) {
    if (online) polling = false;
    byId("offline").hidden = online || polling;
    root.dataset.link = online ? "online" : "offline";
  },
  onMessage(message) {
    if (message.type === "game") receive(message);
    if (message.type !== "watchers") return;
    watchers = message.count;
    const count = watchers.toLocaleString(document.documentElement.lang);
    Object.assign(byId("watchers"), { textContent: fill(words.watching, { count }), hidden: !watchers });
  },
});

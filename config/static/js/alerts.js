// Keeps the bar of alerts current on every page, and takes a player to a game that they wait for.
// The socket only names the version that the bar should have; the server words and draws it.

import { formatSeconds } from "./clocks.js";
import { fetchFragment, formData } from "./fragments.js";
import { watch } from "./socket.js";
import { setAlertTitle } from "./title.js";

const POLL_MS = 3000;
const LOW_MS = 30000;
const bar = document.getElementById("alerts");
const { url, subject, reader } = bar.dataset;
const all = (selector) => [...bar.querySelectorAll(selector)];

let drawnAt = performance.now();
let online = false;
let behind = false;
let asked = 0;
let edited = false;
// A game that had begun when the page was opened is one that the reader chose not to be at.
const gamesSeen = new Set(all("[data-begun]").map((alert) => alert.dataset.begun));
const pressedHere = new Set();
let awaited = awaitedEvents();

function awaitedEvents() {
  return all("[data-awaits-game]").map((alert) => alert.dataset.event);
}

/** Never from a game in progress or from a form that is being filled in. */
function wantsGameOf(event) {
  if (edited || document.querySelector("[data-playing]")) return false;
  const followed = document.querySelector("[data-follow]")?.dataset.follow;
  if (followed === "*" || followed === event) return true;
  return pressedHere.has(event) || (awaited.includes(event) && !document.hidden);
}

function goToGame() {
  const begun = all("[data-begun]").filter((alert) => !gamesSeen.has(alert.dataset.begun));
  const wanted = begun.find((alert) => wantsGameOf(alert.dataset.event));
  if (wanted) location.assign(wanted.querySelector("a").href);
  // One game of a match may begin a moment before this page hears that the last has ended.
  if (wanted || !document.querySelector("[data-playing][data-follow]")) {
    for (const alert of begun) gamesSeen.add(alert.dataset.begun);
  }
}

function draw(fresh) {
  const before = all(".alert").map((alert) => alert.dataset.key);
  const focused = bar.contains(document.activeElement);
  if (bar.querySelector("details[open]")) fresh.querySelector("details")?.setAttribute("open", "");
  bar.replaceChildren(fresh);
  drawnAt = performance.now();
  tick();
  setAlertTitle(fresh.dataset.title);
  document.getElementById("unread")?.replaceChildren(fresh.dataset.unread);
  if (focused) bar.querySelector(".button")?.focus({ preventScroll: true });
  const news = all(".alert").filter((alert) => !before.includes(alert.dataset.key));
  const sentences = news.flatMap((alert) => [...alert.querySelectorAll("[data-spoken]")].map((part) => part.textContent));
  if (news.length) announce(sentences.filter(Boolean).map((text) => (/\p{Sentence_Terminal}$/u.test(text) ? text : `${text}.`)).join(" "));
  goToGame();
  awaited = awaitedEvents();
}

/** A new node, as a screen reader does not repeat a text that is merely set again. */
function announce(text) {
  document.getElementById("alerts-announcer").replaceChildren(Object.assign(document.createElement("span"), { textContent: text }));
}

async function refresh() {
  const ask = ++asked;
  const query = new URLSearchParams({ subject, reader, page: location.pathname + location.search });
  const fresh = (await fetchFragment(`${url}?${query}`))?.firstElementChild;
  if (ask !== asked) return;
  behind = !fresh;
  if (fresh && fresh.dataset.version !== bar.firstElementChild.dataset.version) draw(fresh);
}

function tick() {
  for (const clock of all("[data-left-ms]")) {
    const left = Math.max(0, clock.dataset.leftMs - (performance.now() - drawnAt));
    clock.textContent = formatSeconds(Math.floor(left / 1000));
    clock.classList.toggle("low", left < LOW_MS);
  }
}

bar.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const alert = form.closest(".alert");
  const options = { method: "POST", body: formData(form), headers: { Accept: "application/json" } };
  if (alert.matches("[data-awaits-game]")) pressedHere.delete(alert.dataset.event);
  else if (alert.dataset.event) pressedHere.add(alert.dataset.event);
  // The form has a field named "action", which hides the property of that name.
  const answer = await fetch(form.getAttribute("action"), { ...options, signal: AbortSignal.timeout(8000) })
    .then((response) => response.json())
    .catch(() => ({ detail: bar.dataset.failed }));
  if (answer.detail) {
    Object.assign(alert.querySelector(".alert-note"), { textContent: answer.detail, className: "alert-note refused" });
    announce(answer.detail);
  }
  refresh();
});

// Search boxes and switches hold nothing that leaving would lose.
document.addEventListener("input", ({ target }) => (edited ||= target.form?.getAttribute("method") === "post" && !target.closest("[data-follow]")));
document.addEventListener("inarow:rendered", goToGame);
new ResizeObserver(() => document.documentElement.style.setProperty("--alerts-height", `${bar.offsetHeight}px`)).observe(bar);
tick();
setInterval(tick, 250);
// A proxy may block sockets, or the server be full of them.
setInterval(() => (behind || !online) && refresh(), POLL_MS);
watch(`${url}socket/?${new URLSearchParams({ subject })}`, {
  onLink: (linked) => (online = linked),
  onMessage(message) {
    if (message.type === "alerts" && message.version !== bar.firstElementChild.dataset.version) refresh();
  },
});

// Runs an arena's countdown, tells the server that its player is still looking at the page, and
// opens their next game. A page that is out of view says nothing, so nobody is paired with it.

import { formatSeconds } from "../../../js/clocks.js";
import { fetchFragment, formData, swapParts } from "../../../js/fragments.js";

const PLAYER_MS = 3000;
const SPECTATOR_MS = 10000;
const LOW_MS = 60000;
const state = document.querySelector("#arena .arena-state");
const { url } = state.parentElement.dataset;

let since = performance.now();
let asked = 0;
let timer;

const msLeft = () => Math.max(0, state.dataset.ms - (state.dataset.status === "paused" ? 0 : performance.now() - since));
const isOver = () => ["finished", "cancelled"].includes(state.dataset.status);

function tick() {
  const clock = state.querySelector(".arena-clock");
  if (!clock) return;
  clock.textContent = formatSeconds(Math.ceil(msLeft() / 1000));
  clock.classList.toggle("low", state.dataset.status === "running" && msLeft() < LOW_MS);
}

function draw(fragment) {
  const fresh = fragment.querySelector(".arena-state");
  if (!fresh) return;
  for (const name of Object.keys(state.dataset)) delete state.dataset[name];
  Object.assign(state.dataset, fresh.dataset);
  state.firstElementChild.replaceWith(fresh.firstElementChild);
  swapParts(fragment);
  since = performance.now();
  tick();
  // The bar of alerts is usually quicker, but it ignores a game that began before the page opened.
  const { game } = state.dataset;
  if (game && game !== location.pathname && !isOver() && !document.querySelector("[data-playing]") && !wasOpened(game)) location.assign(game);
}

/** A player who has been to their game may leave it to look at the standings. */
function wasOpened(game) {
  return sessionStorage.getItem("arena-game") === game;
}

function post(form, action) {
  const body = formData(form);
  body.set("action", action);
  // The form has a field named "action", which hides the property of that name.
  return fetchFragment(form.getAttribute("action"), { method: "POST", body, headers: { Accept: "application/json" } });
}

async function refresh(action = "here") {
  clearTimeout(timer);
  const ask = ++asked;
  const form = state.querySelector("form");
  if (!document.hidden) {
    const fragment = (form && (await post(form, action))) || (await fetchFragment(url));
    if (ask !== asked) return;
    if (fragment) draw(fragment);
  }
  if (isOver() && !state.dataset.game) return;
  // Everyone looks again as the countdown ends.
  const ending = state.dataset.ms ? msLeft() + 1500 : Infinity;
  timer = setTimeout(refresh, Math.min(ending, state.dataset.follow ? PLAYER_MS : SPECTATOR_MS));
}

state.addEventListener("submit", (event) => {
  event.preventDefault();
  event.stopPropagation();
  refresh(event.submitter.value);
});
document.addEventListener("visibilitychange", () => refresh());
if (state.dataset.game === location.pathname) sessionStorage.setItem("arena-game", location.pathname);
tick();
setInterval(tick, 250);
if (state.querySelector("form")) refresh();
else if (!isOver() || state.dataset.game) timer = setTimeout(refresh, PLAYER_MS);

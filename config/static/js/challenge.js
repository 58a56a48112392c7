// The waiting room of a challenge: goes to the game once it starts, and copies the invitation.

import { fetchFragment, swapParts } from "./fragments.js";

const POLL_MS = 1000;

async function poll() {
  const fragment = await fetchFragment(`${location.pathname}parts/`);
  const game = fragment?.querySelector("[data-go]");
  if (game) return location.replace(game.getAttribute("href"));
  if (fragment) swapParts(fragment);
  document.querySelector(".offline").hidden = Boolean(fragment);
  if (document.querySelector("[data-open]")) setTimeout(poll, POLL_MS);
}

const copy = document.getElementById("copy-link");
if (copy) {
  const link = document.getElementById("invite-link");
  copy.hidden = false;
  link.addEventListener("focus", () => link.select());
  copy.addEventListener("click", async () => {
    link.select();
    // The clipboard API exists only over HTTPS, and a club's laptop serves plain HTTP.
    if (navigator.clipboard) await navigator.clipboard.writeText(link.value);
    else document.execCommand("copy");
    copy.textContent = copy.dataset.done;
  });
}
setTimeout(poll, POLL_MS);

// Nobody is at a projector's keyboard, so lists that do not fit turn their own pages.

const PAGE_MS = 9000;
const pause = document.querySelector("[data-pause]");
const fullscreen = document.querySelector("[data-fullscreen]");

function turn(box) {
  const atEnd = box.scrollTop + box.clientHeight >= box.scrollHeight - 2;
  // Pages overlap, so that no row stays hidden under the sticky heading.
  box.scrollTo({top: atEnd ? 0 : box.scrollTop + 0.8 * box.clientHeight});
}

setInterval(() => {
  if (pause.ariaPressed !== "true") document.querySelectorAll(".screen-panel").forEach(turn);
}, PAGE_MS);

pause.hidden = false;
pause.addEventListener("click", () => { pause.ariaPressed = String(pause.ariaPressed !== "true"); });
fullscreen.hidden = !document.fullscreenEnabled;
fullscreen.addEventListener("click", () => {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
});

// The review's graph: it follows the move shown, and a tap or a drag on it moves the board.

// On a long game a finger covers several moves, so a tap this near a mistake means the mistake.
const SNAP_PX = 10;

const shownMove = () => Number(document.querySelector("#moves [aria-current]")?.dataset.move ?? 0);

export function showOnGraph() {
  const graph = document.getElementById("graph");
  if (!graph) return;
  const [move, caption, slider] = [shownMove(), graph.querySelector("figcaption"), graph.querySelector(".graph-slider")];
  const readings = JSON.parse(document.getElementById("graph-readings").textContent);
  caption.textContent = slider.ariaValueText = readings[move - 1] ?? caption.dataset.atStart;
  slider.ariaValueNow = move;
  graph.querySelector(".graph-cursor").setAttribute("d", `M${move} 0V100`);
}

function go({ target, clientX }, snaps) {
  const { left, width } = target.getBoundingClientRect();
  const moves = Number(target.ariaValueMax);
  const at = Math.max(0, Math.min(moves, ((clientX - left) / width) * moves));
  const away = (move) => (Math.abs(move - at) * width) / moves;
  const marked = [...document.querySelectorAll("#review [data-marked]")].map(({ dataset }) => Number(dataset.marked));
  const [mistake] = marked.filter((move) => snaps && away(move) < SNAP_PX).sort((a, b) => away(a) - away(b));
  const move = mistake ?? Math.round(at);
  if (!snaps && move === shownMove()) return;
  document.querySelector(`#graph a[data-move="${move}"]`).dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
}

// The graph arrives after the page, so the document listens for it.
const onSlider = (type, listener) =>
  document.addEventListener(type, (event) => event.target.matches?.(".graph-slider") && listener(event));
let pressedAt = 0;
onSlider("pointerdown", (event) => {
  pressedAt = event.clientX;
  event.target.setPointerCapture(event.pointerId);
});
const dragged = (event) => Math.abs(event.clientX - pressedAt) > SNAP_PX;
onSlider("pointermove", (event) => {
  if (!event.target.hasPointerCapture(event.pointerId) || !dragged(event)) return;
  pressedAt = Infinity;
  go(event, false);
});
onSlider("pointerup", (event) => dragged(event) || go(event, true));

// Redraws the stones of a board that the server drew. Mirrors games/drawing/board.py.

const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const centre = (row, col) => `${col * 10 + 5} ${row * 10 + 5}`;

// A name counts rows from 1 at the bottom, and [row, col] from 0 at the top.
export const cellName = ([row, col], variant) => LETTERS[col] + (variant.height - row);
export const parseCell = (name, variant) => [variant.height - Number(name.slice(1)), LETTERS.indexOf(name[0])];
export const moveName = (move, variant) => (move ? cellName(move, variant) : "pass");

/** A game's moves as [row, col, seat], with null for a pass. */
export const movesOf = (game) => game.moves.map((cell) => cell && [...cell, Number(game.board[cell[0]][cell[1]])]);

/** The position to draw for a game as it stands. Each of `repeats` is [row, col, the number of its offer]. */
export function positionOf({ game, procedure }) {
  const position = { moves: movesOf(game), line: game.outcome?.line, forbidden: game.forbidden };
  if (!game.phase) return position;
  const { offered } = game.phase;
  const repeats = procedure.repeats.map(([cell, offer]) => [...cell, offered.map(String).indexOf(String(offer)) + 1]);
  return { ...position, phase: game.phase, offered, repeats, within: procedure.within, outside: procedure.outside };
}

function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

export const piece = (svg, row, col, seat) =>
  shape("use", { href: `#piece-${svg.dataset.key}-${seat}`, x: col * 10 + 5, y: row * 10 + 5 });

export const ring = (name, row, col, r) => shape("circle", { class: name, cx: col * 10 + 5, cy: row * 10 + 5, r });

function label(name, row, col, number) {
  const text = shape("text", { class: number > 99 ? `${name} long` : name, x: col * 10 + 5, y: row * 10 + 5 });
  text.textContent = number;
  return text;
}

export const token = (name, row, col, radius, number) => [ring(name, row, col, radius), label(`${name}-number`, row, col, number)];

function square({ width, height }, within, outside) {
  const side = within ?? outside;
  if (!side) return [];
  const d = `M${(width - side) * 5} ${(height - side) * 5}h${side * 10}v${side * 10}h-${side * 10}z`;
  const around = within ? `M0 0H${width * 10}V${height * 10}H0z` : "";
  return [shape("path", { class: "veil", d: around + d }), shape("path", { class: "square", d })];
}

export function drawPosition(svg, variant, position) {
  const { moves, line, forbidden = [], hint, suggested = 0, numbers, offered = [], repeats = [], fresh } = position;
  const pieces = moves.filter(Boolean).map((stone) => piece(svg, ...stone));
  if (fresh && moves.at(-1)) pieces.at(-1).classList.add("fresh");
  const parts = [...square(variant, position.within, position.outside), ...pieces];
  const recent = moves.slice(-variant.stones_per_turn).filter(Boolean);
  for (const [row, col, seat] of recent) {
    if (seat !== recent.at(-1)[2]) continue;
    if (svg.dataset.look !== "marks") parts.push(ring("last", row, col, numbers ? 4.4 : 3.5));
    else parts.unshift(shape("rect", { class: "last", x: col * 10 + 0.6, y: row * 10 + 0.6, width: 8.8, height: 8.8, rx: 1 }));
  }
  if (line?.length) {
    const cells = [...line].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    parts.push(shape("path", { class: "winning", d: `M${centre(...cells[0])}L${centre(...cells.at(-1))}` }));
  }
  if (forbidden.length) {
    const d = forbidden.map((cell) => `M${centre(...cell)}m-2-2l4 4m0-4l-4 4`).join("");
    parts.push(shape("path", { class: "forbidden", d }));
  }
  const played = moves.length - suggested;
  moves.forEach((move, index) => {
    if (!move) return;
    const [row, col, seat] = move;
    if (index >= played) parts.push(...token("suggested", row, col, 2.7, index + 1 - played));
    else if (numbers) parts.push(label(`move-number on-seat-${seat}`, row, col, index + 1));
  });
  offered.forEach((cell, index) => parts.push(...token("offered", ...cell, 4.3, index + 1)));
  for (const [row, col, number] of repeats) parts.push(...token("repeat", row, col, 2.9, number));
  if (hint) parts.push(ring("hint", ...hint, 3.8));
  svg.querySelector(".position").replaceChildren(...parts);
}

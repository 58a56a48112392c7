// Fits the form for a new game to the chosen variant: its rules, and only the seats that it has.

const form = document.querySelector(".start-form");

function fit() {
  const chosen = form.querySelector('[name="variant"]:checked');
  if (!chosen) return;
  const seats = Number(chosen.dataset.seats);
  document.getElementById("variant-rules").textContent = chosen.dataset.rules;
  for (const row of form.querySelectorAll("[data-seat]")) row.hidden = Number(row.dataset.seat) >= seats;
  for (const side of form.querySelectorAll('[name="side"]')) {
    side.parentElement.hidden = Number(side.value) >= seats;
    if (side.checked && side.parentElement.hidden) form.elements.side.value = "";
  }
}

form.addEventListener("change", fit);
fit();

// A second click would replace the answer to the first, which may hold secrets shown only once.
for (const form of document.querySelectorAll("form[data-once]")) {
  const button = form.querySelector(".button.primary");
  form.addEventListener("submit", () => button?.setAttribute("disabled", ""));
  addEventListener("pageshow", () => button?.removeAttribute("disabled"));
}

// Results that were tapped but not saved are not lost to a stray link.
for (const form of document.querySelectorAll("form[data-keep]")) {
  const warn = (event) => event.preventDefault();
  form.addEventListener("change", () => addEventListener("beforeunload", warn));
  form.addEventListener("submit", () => removeEventListener("beforeunload", warn));
}

// A helper's sheet has nothing to fill in between two rounds, and shows the next when it comes.
if (document.querySelector("[data-reload]")) {
  setInterval(() => document.activeElement.matches("input") || location.reload(), 4000);
}

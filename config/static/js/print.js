// On the document, as a live page replaces its buttons.
document.addEventListener("click", (event) => event.target.closest("[data-print]") && print());

"""Text that does not fit where a page puts it."""

# What can be scrolled to fits, and what is clipped away whole is meant for screen readers.
_OVERFLOW = """(spills) => {
  const root = document.documentElement, faults = [];
  if (root.scrollWidth > root.clientWidth) faults.push("the page scrolls sideways");
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode, range = new Range(), boxes = [];
    if (!text.data.trim() || !text.parentElement.checkVisibility()) continue;
    if (text.parentElement.closest("svg")) continue;
    for (let box = text.parentElement; box; box = box.parentElement) boxes.push(box);
    if (boxes.some((box) => getComputedStyle(box).clipPath !== "none")) continue;
    range.selectNode(text);
    const {left, right, top, bottom} = range.getBoundingClientRect();
    if (left === right) continue;
    // Letters are taller than a tight line.
    const slack = parseFloat(getComputedStyle(text.parentElement).fontSize) / 2;
    let inFlow = spills;
    for (const box of boxes) {
      const {overflowX, overflowY, display, position} = getComputedStyle(box);
      if (/auto|scroll/.test(overflowX + overflowY)) break;
      const edges = box.getBoundingClientRect();
      if (edges.width > 1 && display !== "inline") {
        const beside = left < edges.left - 1 || right > edges.right + 1;
        const over = top < edges.top - slack || bottom > edges.bottom + slack;
        const cut = overflowX !== "visible";
        if (inFlow ? beside || over : cut && beside) {
          const name = [box.localName, ...box.classList].join(".");
          faults.push(`${text.data.trim()} ${cut ? "is cut off by" : "spills out of"} ${name}`);
          break;
        }
      }
      inFlow &&= position !== "absolute" && position !== "fixed";
    }
  }
  return [...new Set(faults)];
}"""


def overflow_in(page, spills=False):
    """Scrolling sideways, and text that is cut off. With `spills`, also text outside its box."""
    return page.evaluate(_OVERFLOW, spills)

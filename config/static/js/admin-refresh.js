// Keeps the control page current, by fetching it again and swapping the parts that changed.
const PAUSE_MS = 2000;

function markup(part) {
  // The CSRF token is masked afresh in every response.
  return part.innerHTML.replace(/name="csrfmiddlewaretoken" value="\w*"/g, "");
}

async function refresh() {
  const response = await fetch(location.href, { redirect: "error" });
  if (!response.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll("[data-refresh]")) {
    const replacement = fresh.getElementById(part.id);
    // Never take away the button that someone is about to press.
    const inUse = part.querySelector(":focus-visible, :is(a, button):active");
    if (replacement && !inUse && markup(replacement) !== markup(part)) part.replaceWith(replacement);
  }
}

async function loop() {
  if (!document.hidden) await refresh().catch(() => {});
  setTimeout(loop, PAUSE_MS);
}

setTimeout(loop, PAUSE_MS / 4);

// Fetches parts of a page that the server draws, and swaps them in.

/** The server's HTML at `url`, or null if it cannot be had just now. */
export async function fetchFragment(url, options = {}) {
  try {
    const response = await fetch(url, { cache: "no-store", signal: AbortSignal.timeout(10000), ...options });
    if (!response.ok || response.redirected) return null;
    const template = document.createElement("template");
    template.innerHTML = await response.text();
    return template.content;
  } catch {
    return null;
  }
}

/** A form's fields, with today's CSRF token: signing in again in another tab makes a new one. */
export function formData(form) {
  const body = new URLSearchParams(new FormData(form));
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  if (token) body.set("csrfmiddlewaretoken", token);
  return body;
}

// Django masks the CSRF token afresh in every answer, which is no change worth a redraw.
// A part that moves by itself names its version instead.
const signature = (element) => element.dataset.version ?? element.innerHTML.replace(/name="csrfmiddlewaretoken" value="\w+"/g, "");
const shown = new WeakMap();

/** Replaces the contents of each [data-part] that differs from its namesake in `fragment`. */
export function swapParts(fragment) {
  for (const fresh of fragment.querySelectorAll("[data-part]")) {
    const part = document.querySelector(`[data-part="${fresh.dataset.part}"]`);
    if (!part) continue;
    const next = signature(fresh);
    if (next === (shown.get(part) ?? signature(part))) continue;
    shown.set(part, next);
    const focused = part.contains(document.activeElement) ? document.activeElement.textContent : null;
    part.replaceChildren(...fresh.childNodes);
    if (focused === null) continue;
    const controls = [...part.querySelectorAll("a, button:enabled, summary")];
    const heir = controls.find((control) => control.textContent === focused);
    part.tabIndex = -1;
    (heir ?? part).focus({ preventScroll: true });
  }
}

// Keeps an import's progress up to date, and shows the whole report once it ends.

async function refresh() {
  try {
    const response = await fetch(location.href);
    if (response.ok) {
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      if (!page.querySelector("#import[data-open]")) return location.reload();
      document.querySelector("#import-state").replaceWith(page.querySelector("#import-state"));
    }
  } catch {
    // The server may be restarting; the import resumes when it is back.
  }
  setTimeout(refresh, 1000);
}

setTimeout(refresh, 500);

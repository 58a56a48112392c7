// The page's address, which always holds the whole analysis, and the button that shares it.

import { readTree, writeTree } from "./tree.js";

const byId = (id) => document.getElementById(id);
let address = location.href;
let timer;

/** Fills the tree from the address. False if a part of that could not be read. */
export function readLink(root, slug) {
  // The explorer's address has only a position, so the variations wait here for the way back.
  const kept = document.referrer.includes("/study/explorer/") && history.state?.slug === undefined && stored()?.getItem(slug);
  return readTree(location.hash.slice(1) || kept || "", root);
}

export function writeLink(root, position, slug) {
  const tree = writeTree(root);
  // The tree is the fragment, as a browser never sends that, and so no proxy limits its length.
  const fragment = root.size > position.steps.length ? `#${tree}` : "";
  byId("share-link").value = address = `${location.origin}${location.pathname}?${position.query}${fragment}`;
  byId("copied").textContent = "";
  stored()?.setItem(slug, tree);
  // Safari throws after 100 such calls in 10 s, which a held arrow key would reach.
  clearTimeout(timer);
  timer = setTimeout(() => history.replaceState({ slug }, "", address), 120);
}

/** A browser that is set to keep nothing throws here. */
function stored() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

byId("share").addEventListener("click", async () => {
  byId("sharing").hidden = false;
  byId("share").ariaExpanded = true;
  byId("share-link").select();
  byId("sharing").scrollIntoView({ block: "nearest" });
  // Only a site on https has a clipboard. Elsewhere the link stays selected, to be copied by hand.
  const copied = await navigator.clipboard?.writeText(address).then(() => true, () => false);
  if (copied) byId("copied").textContent = byId("sharing").dataset.copied;
});

// A link that differs only in its variations loads no page, and neither does one to a part of this page.
window.addEventListener("hashchange", () => {
  if (document.getElementById(location.hash.slice(1))) history.replaceState(history.state, "", address);
  else location.reload();
});

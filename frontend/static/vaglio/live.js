/** Keeps the parts of a page that have `data-live` and an id as the server would now draw them. */

const EVERY_MS = 700;

/** @param {string} selector */
export async function refresh(selector) {
  if (!document.querySelector(selector)) return;
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll(selector)) {
    const next = fresh.getElementById(part.id);
    if (next && !next.isEqualNode(part)) part.replaceWith(next);
  }
}

async function poll() {
  try {
    if (!document.hidden) await refresh("[data-live]");
  } finally {
    if (document.querySelector("[data-live]")) setTimeout(poll, EVERY_MS);
  }
}

setTimeout(poll, EVERY_MS / 2);

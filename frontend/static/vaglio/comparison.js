/** Loads the whole comparison once its job is over. */

new MutationObserver(() => {
  if (!document.querySelector("[data-live]")) location.reload();
}).observe(document.querySelector("main"), { childList: true });

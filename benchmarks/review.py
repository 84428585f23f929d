"""From Enter to the next item's text and photo, in Chromium, over a slow link."""

import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from tests import needs
from tests.installation import installed

ITEMS = 300
LATENCY_MS = 200
PAUSE_MS = 250  # between keys: several times quicker than anyone reads

# Two clocks for each Enter. One stops after the first frame with a new item and its photo
# loaded. The other is the browser's own, from the key to the pixels, which reports from 16 ms up.
WATCH = """() => {
  window.waits = new Map();
  const note = (start, ms) => waits.set(start, Math.max(ms, waits.get(start) ?? 0));
  const shown = () => document.querySelector("[data-question-id]")?.dataset.questionId;
  addEventListener("keydown", ({timeStamp}) => {
    const before = shown();
    const check = () => {
      const photo = document.querySelector("img[data-image-id]");
      if (!shown() || shown() === before || !photo.complete) return requestAnimationFrame(check);
      setTimeout(() => note(timeStamp, performance.now() - timeStamp));
    };
    requestAnimationFrame(check);
  }, true);
  new PerformanceObserver((events) => {
    for (const each of events.getEntriesByName("keydown")) note(each.startTime, each.duration);
  }).observe({type: "event", durationThreshold: 16});
}"""
BYTES_WITHOUT_PHOTOS = """() => performance.getEntries()
  .filter((entry) => entry.transferSize && !entry.name.includes("/photos/"))
  .reduce((sum, entry) => sum + entry.transferSize, 0)"""


def measure() -> dict[str, float]:
    data = needs.real_data()
    with (
        tempfile.TemporaryDirectory() as folder,
        installed(Path(folder) / "home") as vaglio,
        sync_playwright() as playwright,
    ):
        vaglio(
            *("import", "gqa", "--split", "testdev", "--images", data / "images"),
            *("--source", data / "en/testdev.json.gz", "--target", data / "it/testdev.json.gz"),
            *("--features", data / "features/testdev_obj36.tsv.gz"),
        )
        vaglio("sample", "gqa", "--split", "testdev")
        account = vaglio("user", "add", "ann", "--role", "annotator", "--project", "gqa")
        vaglio.serve("--no-workers")
        browser = playwright.chromium.launch(executable_path=needs.chromium())
        page = browser.new_page(base_url=vaglio.url, viewport={"width": 1440, "height": 900})
        page.goto("/accounts/login/?next=/healthz")
        page.fill("[name=username]", "ann")
        page.fill("[name=password]", account["password"])
        with page.expect_navigation():
            page.keyboard.press("Enter")
        figures = _review(page)
        page.get_by_text("All saves are stored").first.wait_for()
        return figures | {"saves_stored": vaglio("stats", "gqa")["splits"]["testdev"]["revisions"]}


def _review(page: Page) -> dict[str, float]:
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.send("Network.clearBrowserCache")
    link = {"latency": LATENCY_MS, "downloadThroughput": -1, "uploadThroughput": -1}
    devtools.send("Network.emulateNetworkConditions", {"offline": False, **link})
    page.goto("/projects/gqa/review/")
    page.wait_for_selector("img[data-image-id]")
    first_item_ms = page.evaluate("performance.now()")
    page.wait_for_load_state("networkidle")
    first_load_kb = page.evaluate(BYTES_WITHOUT_PHOTOS) / 1000
    page.evaluate(WATCH)
    for _ in range(ITEMS):
        page.keyboard.press("Enter")
        page.wait_for_timeout(PAUSE_MS)
    waits = page.evaluate("[...waits.values()]")
    return {
        "next_p50_ms": np.percentile(waits, 50),
        "next_p95_ms": np.percentile(waits, 95),
        "next_max_ms": max(waits),
        "items_timed": len(waits),
        "first_item_ms": first_item_ms,
        "first_load_kb": first_load_kb,
    }

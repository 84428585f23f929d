"""From Enter to the next item's or cluster's text and photos, in Chromium, over a slow link."""

import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from tests import needs
from tests.installation import installed

ITEMS = 300
LATENCY_MS = 200
PAUSE_MS = 250  # between keys: several times quicker than anyone reads
CLUSTERS, CLUSTER_PAUSE_MS = 100, 600  # each has six to eight photos

# Two clocks for each Enter. One stops after the first frame with a new item and its photo
# loaded. The other is the browser's own, from the key to the pixels, which reports from 16 ms up.
WATCH = """() => {
  window.waits = new Map();
  const note = (start, ms) => waits.set(start, Math.max(ms, waits.get(start) ?? 0));
  const shown = () => document.querySelector("#bench:not([hidden]) #english")?.textContent
    ?? document.querySelector("[data-question-id]")?.dataset.questionId;
  addEventListener("keydown", ({timeStamp}) => {
    const before = shown();
    const check = () => {
      const loaded = [...document.querySelectorAll("#bench img")].every((photo) => photo.complete);
      if (!shown() || shown() === before || !loaded) return requestAnimationFrame(check);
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
        account = vaglio("user", "add", "ann", "--role", "reviewer", "--project", "gqa")
        vaglio.serve("--no-workers")
        browser = playwright.chromium.launch(executable_path=needs.chromium())
        page = browser.new_page(base_url=vaglio.url, viewport={"width": 1440, "height": 900})
        page.goto("/accounts/login/?next=/healthz")
        page.fill("[name=username]", "ann")
        page.fill("[name=password]", account["password"])
        with page.expect_navigation():
            page.keyboard.press("Enter")
        figures = _press_enter(page, "review/", PAUSE_MS)
        figures["saves_stored"] = vaglio("stats", "gqa")["splits"]["testdev"]["revisions"]
        clusters = _press_enter(page, "answers/normalise/", CLUSTER_PAUSE_MS, CLUSTERS)
        clusters["saves_stored"] = vaglio("normalize", "gqa")["clusters"]["settled"]
        return figures | {f"cluster_{name}": value for name, value in clusters.items()}


def _press_enter(page: Page, screen: str, pause_ms: int, count: int = ITEMS) -> dict[str, float]:
    devtools = page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.send("Network.clearBrowserCache")
    link = {"latency": LATENCY_MS, "downloadThroughput": -1, "uploadThroughput": -1}
    devtools.send("Network.emulateNetworkConditions", {"offline": False, **link})
    page.goto(f"/projects/gqa/{screen}")
    page.wait_for_selector("#bench img")
    first_item_ms = page.evaluate("performance.now()")
    page.wait_for_load_state("networkidle")
    first_load_kb = page.evaluate(BYTES_WITHOUT_PHOTOS) / 1000
    page.evaluate(WATCH)
    for _ in range(count):
        page.keyboard.press("Enter")
        page.wait_for_timeout(pause_ms)
    page.get_by_text("All saves are stored").first.wait_for()
    waits = page.evaluate("[...waits.values()]")
    return {
        "next_p50_ms": np.percentile(waits, 50),
        "next_p95_ms": np.percentile(waits, 95),
        "next_max_ms": max(waits),
        "items_timed": len(waits),
        "first_item_ms": first_item_ms,
        "first_load_kb": first_load_kb,
    }

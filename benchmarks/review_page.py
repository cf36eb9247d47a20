"""Time the review page on three hours of subtitles, in Chromium.

Needs $ASRFIX_DATA, the `dev` extra, chromium and chromedriver.
"""

import os
import runpy
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

import workloads
from evaluation_data import data_folder
from service import started

from asrfix.formats.pairs import read_pairs
from asrfix.scoring.report import markdown_table

# Each cue takes four seconds.
CUES = 3 * 3600 // 4
# A timer that is set in an animation frame fires once that frame is drawn.
DRAWN = "const drawn = (then) => requestAnimationFrame(() => setTimeout(then));"
OPEN = """
new MutationObserver((_, observer) => {
  if (!document.querySelector(".has-review .mark.current")) return;
  observer.disconnect();
  drawn(() => { window.opened = performance.now(); });
}).observe(document, { subtree: true, attributes: true });
"""
PRESS = """
const [key, done] = arguments, start = performance.now();
document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
drawn(() => done(performance.now() - start));
"""
MARKS = "return document.querySelectorAll('.text .mark').length"
CORRECTED = "return window.opened && !document.getElementById('notice-progress')"


def measure(browser: Any, address: str) -> Iterator[list[str]]:
    browser.execute_cdp_cmd("Page.addScriptToEvaluateOnNewDocument", {"source": DRAWN + OPEN})
    browser.get(address)
    while not browser.execute_script(CORRECTED):
        time.sleep(1)
    yield ["Cues", f"{CUES:,}"]
    yield ["Marks", str(browser.execute_script(MARKS))]
    openings = []
    for _ in range(5):
        browser.refresh()
        while not (opened := browser.execute_script("return window.opened")):
            time.sleep(0.2)
        openings.append(opened)
    yield ["Opening, median ms", f"{median(openings):.0f}"]
    for order in ("position", "doubt"):
        waits = [browser.execute_async_script(PRESS, key) for key in "jrjrukr" * 15]
        figures = f"{median(waits):.0f}, {quantiles(waits, n=20)[-1]:.0f}"
        yield [f"A key, by {order}: median and 95th percentile, ms", figures]
        browser.execute_async_script(PRESS, "o")


def main() -> None:
    pairs = read_pairs(data_folder() / "asr/field/test/commentary")
    lines = [pair.hypothesis for pair in islice(cycle(pairs), CUES)]
    helpers = runpy.run_path(str(Path(__file__).parents[1] / "tests/browser.py"))
    browser = helpers["open_browser"]() or sys.exit("Needs chromium and chromedriver.")
    with browser, TemporaryDirectory() as folder:
        os.environ["ASRFIX_STATE"] = folder
        (path := Path(folder, "a.srt")).write_text(workloads.files(lines)["a.srt"], "utf-8")
        with started("review", str(path), "--no-browser") as (_, address):
            print(markdown_table(("Measure", "Figure"), measure(browser, address)))


if __name__ == "__main__":
    main()

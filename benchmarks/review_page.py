"""Time the review page in Chromium, with the real command behind it.

python -m benchmarks.review_page RECORDS.csv [--answers 50]
"""

import argparse
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

FIRST_SCREEN, NEXT_PAIR = 1.0, 0.1  # the targets on 100,000 rows, in seconds
LOOKING_MS = 500  # at each pair: quick enough that the job is always being re-run meanwhile
MATCH_ONLY = "import os, strclust, sys; strclust.dedupe(sys.argv[1]); os._exit(0)"

# The seconds from a key to the frame that shows another pair.
ANSWER = """key => new Promise(resolve => {
  const asked = () => document.querySelector("#question [name=rows]")?.value;
  const before = asked(), start = performance.now();
  const look = () => asked() === before ? requestAnimationFrame(look) : resolve(performance.now() - start);
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  look();
}).then(milliseconds => milliseconds / 1000)"""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def open_page(server: subprocess.Popen[str], page: Page) -> None:
    assert server.stderr
    for line in server.stderr:
        if found := re.search(r"http://\S+", line):
            page.goto(found[0])
            return
    sys.exit("The command printed no address.")


def answer(page: Page, count: int) -> list[float]:
    """Agree with the result on each pair, so that no answer contradicts another."""
    page.get_by_role("link", name="Doubtful pairs").click()
    waits = []
    while len(waits) < count:
        page.wait_for_timeout(LOOKING_MS)
        if not page.locator("#question").count():
            break
        waits.append(page.evaluate(ANSWER, "y" if "joined now" in page.inner_text(".lead") else "n"))
    return waits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records")
    parser.add_argument("--answers", type=int, default=50)
    given = parser.parse_args()
    match = [sys.executable, "-c", MATCH_ONLY, given.records]
    matching = min(seconds(lambda: subprocess.run(match, check=True)) for _ in range(2))

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(0)
        command = ["review", given.records, "--no-browser", "--review", str(Path(folder, "review.csv"))]
        start = time.perf_counter()
        server = subprocess.Popen(
            [sys.executable, "-m", "strclust", *command], stderr=subprocess.PIPE, text=True
        )
        try:
            open_page(server, page)
            first = time.perf_counter() - start - matching
            memory = [psutil.Process(server.pid).memory_info().rss]
            clusters = page.url.replace("/columns", "/clusters")
            screens = [seconds(lambda q=q: page.goto(f"{clusters}?q={q}")) for q in ("", "smith", "mary+st")]
            waits = answer(page, given.answers)
            page.get_by_text("All saved").wait_for()
            memory.append(psutil.Process(server.pid).memory_info().rss)
        finally:
            server.send_signal(signal.SIGINT)
            server.communicate()

    slow = statistics.quantiles(waits, n=10)[-1]
    print(f"Matching alone                   {matching:6.2f} s")
    print(f"First screen, after that         {first:6.2f} s   target {FIRST_SCREEN} s")
    print(f"Next pair, median of {len(waits):<3}         {statistics.median(waits):6.3f} s")
    print(f"Next pair, 90th percentile       {slow:6.3f} s   target {NEXT_PAIR} s")
    print(f"Next pair, slowest               {max(waits):6.3f} s")
    for name, taken in zip(("Clusters", "First search", "Later search"), screens, strict=True):
        print(f"{name:32} {taken:6.2f} s")
    print(f"Memory, at first and at the end  {memory[0] / 1e9:6.2f} and {memory[1] / 1e9:.2f} GB")
    sys.exit(first > FIRST_SCREEN or slow > NEXT_PAIR)


if __name__ == "__main__":
    main()

import json
import re
import shutil
import subprocess

import numpy as np
import pytest

import strclust
from strclust.report.page import Group, Page, Row, Section, render

HOSTILE = '</td></script><img src="http://a.invalid/x" onerror="document.title=1">'
ROWS = [
    {"name": "Robert Quillen", "address": "27 Tanner Row, Dayton", HOSTILE: HOSTILE},
    {"name": "Bob Quillen", "address": "27 Tanner Row, Dayton", HOSTILE: "{{ 7 * 7 }}"},
    {"name": "Zoë Farthing", "address": "9 Old Kiln Road, Keene", HOSTILE: ""},
    {"name": "Zoë Farthing", "address": "9 Old Kiln Rd, Keene", HOSTILE: ""},
]
# Frames the report, types in its search box, and prints what it then shows.
DRIVER = """<iframe src="report.html" width="1200" height="900" onload="
  const page = this.contentDocument, box = page.getElementById('search'), seen = {};
  for (const words of ['', 'ZOE keene', 'nobody']) {
    box.value = words;
    box.dispatchEvent(new Event('input'));
    seen[words] = [...page.querySelectorAll('article')].filter(card => card.offsetHeight).length;
  }
  seen.marked = [...page.querySelectorAll('article mark')].map(mark => mark.textContent);
  seen.images = page.images.length;
  seen.loaded = this.contentWindow.performance.getEntriesByType('resource').length;
  document.body.textContent = JSON.stringify(seen);
"></iframe>"""


@pytest.fixture
def report(tmp_path):
    strclust.dedupe(ROWS, columns=["name", "address"], report=tmp_path / "report.html")
    return tmp_path / "report.html"


def test_the_users_text_stays_text_and_nothing_is_loaded(report):
    html = report.read_text(encoding="utf-8")
    assert "&lt;img" in html
    assert not re.search(r"<(img|link|iframe)|<script [^>]*src|url\(|@import", html)
    assert "default-src 'none'" in html


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_search_and_highlights_work_in_a_browser(report, tmp_path):
    (tmp_path / "driver.html").write_text(DRIVER)
    flags = [
        "--headless",
        "--no-sandbox",
        "--disable-background-networking",
        "--allow-file-access-from-files",
    ]
    browser = ["chromium", *flags, f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom"]
    dom = subprocess.run(
        [*browser, (tmp_path / "driver.html").as_uri()], capture_output=True, timeout=120
    ).stdout
    seen = json.loads(re.search(rb"<body>(.*)</body>", dom)[1])
    assert (seen[""], seen["ZOE keene"], seen["nobody"], seen["images"], seen["loaded"]) == (2, 1, 0, 0, 0)
    assert {"Robert", "Bob", "Road", "Rd"} <= set(seen["marked"])
    assert not {"Quillen", "Tanner"} & set(seen["marked"])


def test_the_page_stays_under_five_megabytes_whatever_it_is_given():
    rows = [Row("1", "1.0", ["text"] * 20, ["<&>" * 1000] * 20)] * 12
    sections = [Section("All", "", [Group("Cluster", "", rows)] * 1000)] * 4
    page = Page("Big", [], [], [], np.linspace(0, 1, 1_000_000), "", sections)
    assert 1e6 < len(render(page).encode()) < 5e6

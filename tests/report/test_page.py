import re

import numpy as np
import pytest
from playwright.sync_api import expect

import strclust
from strclust.report.page import Page, Section, render
from strclust.report.records import Group, Heading, Row

HOSTILE = '</td></script><img src="http://a.invalid/x" onerror="document.title=1">'
ROWS = [
    {"name": "Robert Quillen", "address": "27 Tanner Row, Dayton", HOSTILE: HOSTILE},
    {"name": "Bob Quillen", "address": "27 Tanner Row, Dayton", HOSTILE: "{{ 7 * 7 }}"},
    {"name": "Zoë Farthing", "address": "9 Old Kiln Road, Keene", HOSTILE: ""},
    {"name": "Zoë Farthing", "address": "9 Old Kiln Rd, Keene", HOSTILE: ""},
]


@pytest.fixture
def report(tmp_path):
    strclust.dedupe(ROWS, columns=["name", "address"], report=tmp_path / "report.html")
    return tmp_path / "report.html"


def test_the_users_text_stays_text_and_nothing_is_loaded(report):
    html = report.read_text(encoding="utf-8")
    assert "&lt;img" in html
    assert not re.search(r"<(img|link|iframe)|<script [^>]*src|url\(|@import", html)
    assert "default-src 'none'" in html


@pytest.mark.browser
def test_search_and_highlights_work_in_a_browser(report, tab):
    loaded = []
    tab.on("request", lambda request: loaded.append(request.url))
    tab.goto(report.as_uri())
    assert set(tab.locator("article mark").all_text_contents()) == {"Robert", "Bob", "Road", "Rd"}
    for words, count in (("ZOE keene", 1), ("nobody", 0), ("", 2)):
        tab.get_by_role("searchbox").fill(words)
        assert tab.locator("article:visible").count() == count
    assert loaded == [report.as_uri()]


@pytest.mark.browser
def test_wide_rows_and_long_text_are_whole_and_fit_the_screen(tmp_path, tab):
    extras = {f"A rather long header {at}": f"value {at} " + "x" * (3 * at + 1) for at in range(40)}
    rows = [row | extras | {"notes": "word " * 400 + "finis"} for row in ROWS]
    strclust.dedupe(rows, columns=["name", "address"], report=tmp_path / "report.html")
    tab.goto((tmp_path / "report.html").as_uri())
    tab.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    card = tab.locator("article").first
    card.scroll_into_view_if_needed()
    expect(card).to_contain_text("finis", use_inner_text=True)
    assert all(text in card.inner_text() for text in extras.values())
    assert tab.evaluate(
        "[...document.querySelectorAll('html, .card')].every(e => e.scrollWidth <= e.clientWidth)"
    )


def test_a_link_lines_up_columns_that_are_named_and_split_otherwise(tmp_path):
    left = [{"id": "A1", "name": "Ione Farthing", "address": "9 Old Kiln Road, Keene"}]
    right = [{"street": "9 Old Kiln Rd, Keene", "first name": "Ione", "surname": "Farthing", "id": "B7"}]
    strclust.link(left, right, ignore="id", report=tmp_path / "report.html")
    card = (tmp_path / "report.html").read_text(encoding="utf-8").partition("<article")[2]
    assert re.findall("<mark>(.*?)</mark>", card) == ["Road", "Rd"]
    assert re.search("name / first name, surname.*address / street.*id", card)


def test_the_page_stays_under_five_megabytes_whatever_it_is_given():
    rows = [Row(0, "1", "1.0", ["<&>" * 100] * 20)] * 12
    sections = [Section("All", "", [Group("Cluster", "", [Heading("text", None)] * 20, rows)] * 1000)] * 4
    page = Page("Big", [], [], {}, np.linspace(0, 1, 1_000_000), "", sections)
    assert 1e6 < len(render(page).encode()) < 5e6

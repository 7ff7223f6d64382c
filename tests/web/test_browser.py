"""The real command in a real browser."""

import shlex
from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from strclust.cli import cli

pytestmark = pytest.mark.browser
expect.set_options(timeout=30_000)  # A re-run may have kernels to compile.

SCREENS = ("columns", "pairs", "clusters", "export")
FITS = "[...document.querySelectorAll('html, .card')].every(part => part.scrollWidth <= part.clientWidth)"


def later(command):
    result = CliRunner().invoke(cli, [*shlex.split(command), "-o", "later.csv"])
    assert result.exit_code == 0, result.stderr
    return pl.read_csv("later.csv", infer_schema=False)


def press(tab, key, said):
    """Press a key, and wait until its decision has been made and shown."""
    tab.evaluate("document.getElementById('message').replaceChildren()")
    tab.keyboard.press(key)
    expect(tab.locator("#message")).to_contain_text(said)
    expect(tab.locator("[aria-busy]")).to_have_count(0)


def asked(tab):
    return [int(row) for row in tab.locator("[name=rows]").input_value().split()]


def search(tab, words):
    """Search by keyboard, and return the first card, which then has the focus."""
    tab.keyboard.press("/")
    tab.get_by_role("searchbox").fill(words)
    tab.keyboard.press("Enter")
    expect(tab.locator(".cluster").first).to_be_focused()
    return tab.locator(".cluster.current")


def download(tab, title):
    with tab.expect_download(timeout=60_000) as started:
        tab.get_by_role("form", name=title, exact=True).get_by_role("button").click()
    return started.value


def test_a_corrected_column_reruns_the_job_and_the_command_shown_gives_the_same(serve, tab):
    tab.goto(serve("people.csv --threshold 0.6").address)
    phone = tab.get_by_role("row").filter(has=tab.get_by_label("phone is taken for"))
    expect(phone).to_contain_text("937-555-0111")
    tab.get_by_label("phone is taken for").select_option("ignore")
    expect(phone).to_contain_text("not compared")
    tab.get_by_label("city is taken for").select_option("category")
    expect(tab.locator("#command")).to_contain_text("--ignore phone --kind city=category --threshold 0.6")

    tab.get_by_role("link", name="Export").click()
    file = download(tab, "Every row")
    later(tab.locator("#command").inner_text().removeprefix("strclust"))
    assert (file.suggested_filename, file.path().read_bytes()) == (
        "people.result.csv",
        Path("later.csv").read_bytes(),
    )


def test_answers_by_key_outlast_a_crash_and_bind_a_later_command(serve, tab):
    server = serve("people.csv")
    tab.goto(server.address)
    tab.keyboard.press("2")
    expect(tab.get_by_text("Evidence that they are the same")).to_be_visible()
    expect(tab.locator("#tally")).to_contain_text("remain")
    a, b = asked(tab)
    press(tab, "n", "different")
    press(tab, "z", "Undone")
    assert asked(tab) == [a, b]
    press(tab, "y", "the same")

    server.kill()
    expect(tab.get_by_role("alert")).to_contain_text("has stopped")
    tab.goto(serve("people.csv").address + "pairs")
    tab.get_by_text("1 answer so far").click()
    tab.locator("#answers a").click()
    expect(tab.get_by_text("You said: the same")).to_be_visible()
    ids = later("dedupe people.csv --review people.review.csv --threshold 1")["cluster_id"]
    assert ids[a] == ids[b]


def test_a_second_tab_is_told_what_the_first_decided(serve, tab):
    address, other = serve("people.csv").address + "pairs", tab.context.new_page()
    for page in (tab, other):
        page.goto(address)
    press(tab, "n", "different")
    press(other, "y", "another tab")
    expect(other.get_by_text("You said: different")).to_be_visible()


def test_clusters_are_corrected_by_keyboard_and_written_on_stopping(serve, tab):
    server = serve("people.csv --merge -o clean.csv")
    tab.goto(server.address + "clusters")
    card = search(tab, "PÉGGY okafor")
    for _ in range(card.locator("th.label[scope=row]").all_inner_texts().index("4") + 1):
        tab.keyboard.press("ArrowDown")
    press(tab, "Enter", "Took row 4 out")
    expect(card).not_to_contain_text("PEGGY")

    search(tab, "row 2")
    press(tab, "m", "Picked row 2")
    card = search(tab, "row 3")
    press(tab, "m", "Joined")
    expect(card).to_contain_text("Walter")
    tab.keyboard.press("e")
    tab.keyboard.type("The Lindqvists")
    press(tab, "Enter", "The Lindqvists")

    assert "--merge" in server.stop()
    assert server.process.returncode == 0
    merged = pl.read_csv("clean.csv", infer_schema=False)
    rows = {name: {*sources.split("; ")} for name, sources in merged.select("name", "source_rows").rows()}
    assert rows["The Lindqvists"] >= {"2", "3"}
    assert rows["OKAFOR, PEGGY"] == {"4"}


def test_one_column_is_clustered_and_edited(serve, tab):
    tab.goto(serve("firms.csv").address + "clusters")
    card = search(tab, "harbor")
    expect(card).to_contain_text("3 rows")
    card.get_by_role("button", name="Harbor Freight Lines Inc").click()
    expect(card.get_by_role("heading")).to_contain_text("Lines Inc")
    search(tab, "quillen")
    tab.keyboard.press("e")
    tab.keyboard.type("Quillen Dairy Co.")
    press(tab, "Enter", "Accepted")
    expect(tab.locator(".cluster")).to_contain_text("accepted")

    tab.keyboard.press("4")
    exported = pl.read_csv(download(tab, "Every row, with canonical values").path())
    wanted = ["Harbor Freight Lines Inc"] * 5 + ["Quillen Dairy Co."] * 2
    assert exported["canonical_employer"][:7].to_list() == wanted
    assert (
        later("dedupe firms.csv --review firms.review.csv --canonical")["canonical_employer"][:7].to_list()
        == wanted
    )


def test_a_long_list_of_clusters_is_sorted_and_paged_without_gaps(serve, tab):
    people = pl.read_csv(Path(__file__).parents[2] / "data" / "customers.csv", infer_schema=False).drop("id")
    pl.concat([people, people]).write_csv("twice.csv")
    tab.goto(serve("twice.csv").address + "clusters")
    tab.get_by_label("Order").select_option("size")
    tab.wait_for_url("**order=size")
    total = int(tab.locator("#total").inner_text().split()[0])
    while (count := tab.locator(".cluster").count()) < total:
        tab.get_by_text("Show more", exact=True).click()
        expect(tab.locator(".cluster")).not_to_have_count(count)
    sizes = [
        int(text.replace("alone", "1").split()[0])
        for text in tab.locator(".cluster h2 small").all_inner_texts()
    ]
    assert len(sizes) == total > 20
    assert sizes == sorted(sizes, reverse=True)


def test_a_link_shows_rival_candidates(serve, tab):
    with Path("left.csv").open("a") as left, Path("right.csv").open("a") as right:
        left.write("\n2000,Odile Varga,,Tacoma,,,,odile@varga.example")
        right.write("\n2001,Odile Varga,5 Fern Way,Tacoma,,,,odile@varga.example")
        right.write("\n2002,Odile Varga,88 Dock St,Tacoma,,,,odile@varga.example")
    tab.goto(serve("left.csv right.csv --link --how one-to-one").address + "pairs")
    while (rows := asked(tab))[0] != 6:
        press(tab, "s", "left open")
    expect(tab.locator(".pair").first).to_contain_text("Fern Way")
    expect(tab.locator(".pair").first).to_contain_text("Dock St")
    press(tab, "b", "the same")

    tab.keyboard.press("3")
    tab.wait_for_url("**/clusters")
    expect(search(tab, "2000")).to_contain_text(f"right {rows[2] - 6}")
    pairs = later("link left.csv right.csv --how one-to-one --review left.review.csv")
    assert pairs.filter(left_row="7")["right_row"].to_list() == [str(rows[2] - 6)]


def test_wide_and_hostile_cells_stay_text_fit_the_screen_and_load_nothing(serve, tab):
    hostile = '</textarea></script><img src="x" onerror="document.title=1">{{ 7 * 7 }}'
    people = pl.read_csv("people.csv", infer_schema=False)
    extras = {f"A long header, number {at}": pl.col("id") + " שלום " + "x" * 4 * at for at in range(32)}
    people.with_columns(**{hostile: pl.col("id") + hostile}, **extras).write_csv("wide.csv")
    server, loaded = serve("wide.csv --columns name,street,born,phone"), []
    tab.on("request", lambda request: loaded.append(request.url))
    for screen in SCREENS:
        tab.goto(server.address + screen)
        tab.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
        assert screen == "export" or hostile in tab.locator("main").inner_text()
        assert tab.locator("img").count() == 0
        assert tab.evaluate(FITS)
        assert tab.get_by_role("heading", level=1).count() == 1
        for role in ("button", "textbox", "combobox", "checkbox", "searchbox", "link"):
            assert tab.get_by_role(role, name="", exact=True).count() == 0
    assert all(url.startswith(server.address) for url in loaded)

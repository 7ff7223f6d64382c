from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from strclust import StrclustError, hierarchy
from strclust.clustering.hierarchical.dendrogram_figure import draw

AWKWARD = ["$x^$ & <b>co</b>", "two\nlines\x1b[31m\x00", "李小龍", "", "long " * 100]


def test_text_shows_heights_and_clusters():
    tree = hierarchy([[0], [1], [4], [6], [16]], "single")
    assert tree.text(labels=tree.cut(3), names=list("abcde"), width=27).splitlines() == [
        "      0                  10",
        "    e ─────┆──────────────┐",
        "[a] a ──┐  ┆              │",
        "[a] b ──┴──┆┐             │",
        "[b] c ────┐┆│             │",
        "[b] d ────┴┆┴─────────────┘",
    ]


@pytest.mark.parametrize("method", ["single", "average", "ward"])
def test_the_line_is_drawn_where_a_cut_gives_those_clusters(method):
    tree = hierarchy(np.random.default_rng(0).random((30, 2)), method)
    for k in range(2, 31):
        drawn = tree.dendrogram(labels=tree.cut(k))
        assert tree.cut(height=drawn.cut).tolist() == tree.cut(k).tolist()
    assert [line.get_xdata()[0] for line in draw(drawn).axes[0].lines] == [drawn.cut]
    assert tree.dendrogram(labels=np.arange(30) % 2).cut is tree.dendrogram().cut is None


def test_names_stay_text(tmp_path):
    tree = hierarchy(AWKWARD, metric="levenshtein")
    tree.plot(tmp_path / "tree.svg")
    texts = {element.text for element in ElementTree.parse(tmp_path / "tree.svg").findall(".//{*}text")}
    assert {AWKWARD[0], "two lines [31m", "李小龍"} <= texts
    lines = tree.text(width=60).splitlines()
    assert len(lines) == 6
    assert all(line.isprintable() and len(line) <= 60 for line in lines)


def test_every_name_of_a_long_list_has_room():
    names = ["".join(word) for word in np.random.default_rng(0).choice(list("MWABCDEO"), (500, 20))]
    figure = draw(hierarchy(names, metric="levenshtein").dendrogram())
    renderer = FigureCanvasAgg(figure).get_renderer()
    texts = figure.axes[0].texts
    boxes = [text.get_window_extent(renderer) for text in texts]
    assert sorted(text.get_text() for text in texts) == sorted(names)
    assert all(upper.y0 >= lower.y1 for upper, lower in pairwise(boxes))
    assert min(box.x0 for box in boxes) >= 0


def test_a_longer_list_folds_its_lowest_clades():
    tree = hierarchy(np.arange(100.0)[:, None] ** 2)
    names = tree.dendrogram(max_leaves=10).names
    assert len(names) == 10
    assert sum(1 + int(name.partition("+")[2][:-1] or 0) for name in names) == 100


@pytest.mark.parametrize("size", [0, 1, 3])
@pytest.mark.parametrize(("suffix", "start"), [("PNG", b"\x89PNG"), ("svg", b"<?xml")])
def test_degenerate_trees_are_drawn(tmp_path, size, suffix, start):
    tree = hierarchy(["ann"] * size)
    tree.plot(tmp_path / f"tree.{suffix}", labels=tree.cut())
    assert (tmp_path / f"tree.{suffix}").read_bytes().startswith(start)
    assert tree.text().count("ann") == size


def test_plots_on_given_axes():
    axes = Figure().subplots()
    assert hierarchy(["a", "b"]).plot(ax=axes) is axes.figure
    assert len(axes.texts) == 2


def test_bad_calls(tmp_path):
    tree = hierarchy(["a", "b"])
    for options, message in [
        ({"path": tmp_path / "tree.doc"}, "End the name in"),
        ({"path": tmp_path / "none" / "tree.svg"}, "Cannot write"),
        ({"names": ["a"]}, "one name"),
    ]:
        with pytest.raises(StrclustError, match=message):
            tree.plot(**options)

import pickle
from collections import Counter

import polars as pl
import pytest

from strclust import StrclustError
from strclust.tables import Reading, load, spans, write

LINES = ["id;name;town", *(f'{row};"Lee; Ann\nof Leeds";Ely' for row in range(9000))]


def in_spans(path):
    file = spans.File(str(path), path, Reading())
    return [span.read() for span in file.spans([file.survey(*bounds) for bounds in file.ranges()])]


@pytest.fixture(autouse=True)
def short_spans(monkeypatch):
    monkeypatch.setattr(spans, "SPAN_BYTES", 60_000)
    monkeypatch.setattr(spans, "SPAN_ROWS", 4000)


def test_spans_leave_out_and_say_what_one_reader_does(tmp_path):
    lines = [*LINES[:8000], "", LINES[0], "1;Jürgen Weiß;Köln", *LINES[8000:], ";;", "Total;;"]
    (path := tmp_path / "list.csv").write_text("\n".join(lines), "cp1252")
    whole, parts = load(path), in_spans(path)
    assert len(parts) > 3
    assert pl.concat(part.text for part in parts).equals(whole.text)
    assert sum((part.source.left_out for part in parts), Counter()) == {"empty row": 2, "repeated header": 1}
    assert parts[-1].source.notes == whole.source.notes


@pytest.mark.parametrize("suffix", [".parquet", ".jsonl"])
def test_other_formats_are_not_cut_as_text(tmp_path, suffix):
    (tmp_path / "list.csv").write_text("\n".join(LINES))
    write(whole := load(tmp_path / "list.csv"), path := tmp_path / f"list{suffix}")
    assert pl.concat(part.text for part in in_spans(path)).equals(whole.text)


def test_an_error_names_its_line_in_the_whole_file(tmp_path):
    (path := tmp_path / "list.csv").write_text("\n".join([*LINES, "1;2;3;4"]))
    with pytest.raises(StrclustError, match=r"^Line 18002 of") as raised:
        in_spans(path)
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)

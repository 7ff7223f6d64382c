import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import strclust
from strclust import StrclustError


def _rewritten(source, target, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            if (data := change(name, old.read(name))) is not None:
                new.writestr(name, data)
    return target


def _with_header(**changed):
    return lambda name, data: json.dumps(json.loads(data) | changed) if name == "index.json" else data


def test_another_releases_file_needs_none_of_its_model(saved_file, index, new, tmp_path):
    change = _with_header(matcher_digest="other")
    older = _rewritten(saved_file, tmp_path / "old", lambda n, data: None if "fit/" in n else change(n, data))
    loaded = strclust.load(older)
    assert loaded.table.equals(index.table)
    assert loaded.match(new).labels.tolist() == index.match(new).labels.tolist()


def test_a_newer_format_is_refused(saved_file, tmp_path):
    with pytest.raises(StrclustError, match=r"a newer strclust \(9.0\)"):
        strclust.load(_rewritten(saved_file, tmp_path / "new", _with_header(version=2, written_by="9.0")))


def test_any_damage_is_refused_or_harmless(saved_file, index, tmp_path):
    data, random, refused = saved_file.read_bytes(), np.random.default_rng(0), 0
    for turn, at in enumerate([*random.integers(len(data), size=20), *range(len(data) - 400, len(data), 13)]):
        damaged = data[:at] + (b"" if turn % 5 == 0 else bytes([data[at] ^ 0x55]) + data[at + 1 :])
        (tmp_path / "bad").write_bytes(damaged)
        try:
            assert strclust.load(tmp_path / "bad").table.equals(index.table)
        except StrclustError:
            refused += 1
    assert refused >= 20


def test_a_file_cannot_make_us_call_other_code(saved_file, tmp_path):
    call = json.dumps({"class": ["pathlib", "Path", {}]})
    crafted = _rewritten(saved_file, tmp_path / "bad", lambda name, data: call if "model" in name else data)
    with pytest.raises(StrclustError, match="damaged"):
        strclust.load(crafted)


def test_what_is_no_index_is_named(tmp_path):
    (tmp_path / "list.csv").write_text("name\nAnn\n")
    with pytest.raises(StrclustError, match="not a saved index"):
        strclust.load(tmp_path / "list.csv")
    with pytest.raises(StrclustError, match="There is no file"):
        strclust.load(tmp_path / "none")


def test_a_file_of_the_first_release_that_saved_one_opens():
    index = strclust.load(Path(__file__).parents[2] / "cli" / "stored" / "list.strclust")
    assert index.table["cluster_id"].to_list() == [1, 2, 1, 3, 2, 4]
    rows = [
        {"name": "Tobias Wrenfield", "address": "742 Sorrel Ave"},
        {"name": "Ned Varley", "address": "2 Mint Street"},
    ]
    assert index.add(rows).labels.tolist() == [3, 5]

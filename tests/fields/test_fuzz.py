"""No text in any kind of column crashes the matcher, yields an impossible result or sways another cell."""

import random
from itertools import pairwise

import numpy as np
import polars as pl
import pytest

import strclust
from strclust.fields import KINDS
from strclust.fields.joining import joined
from strclust.matching import Settings
from strclust.matching.layout import table_schema

PIECES = [
    *"aZ09 .,;-/@#+()'\"\\\t\n\r\x00\x7f&:",
    *"éßİıﬃ½²٣१①ⅫЖς林김ｶﾞ😀\u0301\u200b\u202e\ufeff\ufffd\ufdfa\U0010ffff",
    *[
        "N/A",
        "null",
        "nan",
        "inf",
        "1e999",
        "-0.0",
        "9" * 25,
        "0" * 12,
        "a" * 300,
        "1.5",
        "91.00001, 181.00001",
    ],
    *[
        "2001-02-31",
        "31 Feb 99999",
        "12:30",
        "Mr",
        "Jr",
        "van der",
        "Apt",
        "St",
        "Ltd",
        "III",
        "x 12",
        "ab " * 90,
    ],
    *[
        "O&#39;Hara",
        "&amp;",
        "Ã©",
        "(ABC)",
        "http://",
        "www.",
        "@mail.example",
        "+49 (0)",
        "John",
        "Smith",
        "555-0100",
    ],
]


def junk(rng, size):
    def piece():
        return (
            rng.choice(PIECES) if rng.random() < 0.9 else chr(rng.choice([0, 0xE000]) + rng.randrange(0xD800))
        )

    cells = ["".join(piece() for _ in range(rng.randrange(6))) for _ in range(size)]
    return pl.Series([rng.choice(cells) for _ in range(size)])


def check(rows, **options):
    try:
        check_results(rows, **options)
    except strclust.StrclustError as error:
        # A few cells of junk may hold nothing at all to compare.
        if len(rows) > 4 or "No column" not in str(error):
            raise


def check_results(rows, **options):
    result = strclust.dedupe(rows, **options)
    assert len(result.labels) == len(rows)
    assert ((result.confidence >= 0) & (result.confidence <= 1)).all()
    assert str(result.explain(0, len(rows) - 1))
    links = strclust.link(rows[::2], rows[1::2], **options)
    assert ((links.confidence >= 0.5) & (links.confidence <= 1)).all()
    assert (links.pairs < np.array([len(rows[::2]), len(rows[1::2])])).all()


pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("size", [3, 300])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.thorough
def test_junk_in_one_kind_of_column(kind, size):
    rng = random.Random(f"{kind} {size}")
    rows = pl.DataFrame(
        {"cells": junk(rng, size), "name": [f"Ann {rng.choice('BCD')}ell" for _ in range(size)]}
    )
    check(rows, kind={"cells": kind})
    check(rows.select("cells"), kind={"cells": kind})


def spelt_out(encoded):
    """Return all that is known of each row's words, apart from their ids."""
    words, text = encoded.vocabulary.words, encoded.vocabulary.text
    letters = [text[word["start"] : word["start"] + word["length"]].tobytes() for word in words]
    known = list(
        zip(encoded.vocabulary.hashes, letters, words[["value", "letters", "role"]].tolist(), strict=True)
    )
    return [[known[word] for word in row] for row in encoded.slots]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.thorough
def test_a_column_cleaned_in_batches_is_the_column_cleaned_whole(kind):
    rng = random.Random(kind)
    alone = ["12 O&#39;Hara St", "", "4 Mill Lane", "101.0"]
    rows = pl.concat([junk(rng, 300), pl.Series(alone)]).to_frame("cells")
    fields = table_schema(rows, len(rows), Settings(kinds={"cells": kind})).fields
    cuts = [0, *sorted(rng.sample(range(1, 300), 20)), *range(300, len(rows) + 1)]
    assert fields
    for field in fields:
        batched = joined([field.encode(rows[start:stop]) for start, stop in pairwise(cuts)])
        whole = field.encode(rows)
        assert spelt_out(batched) == spelt_out(whole)
        # Batches are joined by their hashes, so no two words may share one.
        assert len(set(whole.vocabulary.hashes)) == len(whole.vocabulary.words)


@pytest.mark.parametrize("cell", ["", "7", "😀"])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.thorough
def test_one_value_throughout(kind, cell):
    check(pl.DataFrame({"cells": [cell] * 4}), kind={"cells": kind})


@pytest.mark.parametrize("seed", range(10))
def test_junk_in_any_mix_of_kinds(seed):
    rng = random.Random(seed)
    kinds = {f"c{index}": rng.choice(list(KINDS)) for index in range(rng.randint(2, 12))}
    size = rng.choice([2, 10, 150])
    check(pl.DataFrame({column: junk(rng, size) for column in kinds}), kind=kinds)


@pytest.mark.parametrize("seed", range(6))
def test_junk_under_any_header(seed):
    rng = random.Random(seed)
    headers = [*rng.sample(list(KINDS), 4), "^.*$", "*", "value", "names", "text"]
    check(pl.DataFrame({header: junk(rng, 30) for header in rng.sample(headers, 5)}))


@pytest.mark.parametrize("header", ["^.*$", "*", "value", "names", "rows", "literal", "a (right)"])
def test_any_header_names_just_its_column(header):
    rows = pl.DataFrame(
        {"name": ["Ann Bell", "Ann Bell", "Tom Reed"], header: ["a@b.example"] * 2 + ["t@b.example"]}
    )
    assert strclust.dedupe(rows).labels.tolist() == [1, 1, 2]
    assert [2, 2] in strclust.link(rows, rows).pairs.tolist()

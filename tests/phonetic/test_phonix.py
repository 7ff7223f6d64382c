"""In answers/phonix.csv, `respelled` and `code` are the output of Febrl 0.4.2.

`retrieval` and `ending` follow our own reading of Gadd's steps, and give the twelve codes that he prints.
"""

import csv
import re
from importlib.resources import files
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strclust import StrclustError
from strclust.phonetic import Likeness, phonix, phonix_likeness, phonix_parts, signatures
from strclust.phonetic.phonix_code import respelled
from strclust.phonetic.phonix_kernels import phonix_keys, scratch_size

ANSWERS = list(csv.DictReader((Path(__file__).parent / "answers/phonix.csv").read_text("utf-8").splitlines()))
RULES = list(csv.DictReader((files("strclust.phonetic") / "phonix_rules.csv").read_text().splitlines()))
PIECES = st.sampled_from([rule["pattern"] for rule in RULES] + list("AEIOUYBHW"))


def naive_respelled(word):
    classes = {"V": "[AEIOUY]", "C": "[^AEIOUY]", "": "."}
    for rule in RULES:
        middle = rule["position"] == "middle"
        before = f"(?<={classes[rule['before']]})" if rule["before"] or middle else ""
        after = f"(?={classes[rule['after']]})" if rule["after"] or middle else ""
        start, end = "^" * (rule["position"] == "start"), "$" * (rule["position"] == "end")
        word = re.sub(start + before + rule["pattern"] + after + end, rule["replacement"], word) or word
    return word


def test_known_answers():
    assert len(ANSWERS) == 400
    for answer in ANSWERS:
        name = answer["name"]
        assert respelled(name) == answer["respelled"]
        assert (phonix(name, 8), phonix(name)) == (answer["code"], answer["code"][:4])
        assert phonix_parts(name) == (answer["retrieval"], answer["ending"])


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(PIECES, max_size=8).map("".join))
def test_rules_apply_as_regular_expressions_would(word):
    assert respelled(word) == naive_respelled(word)


def test_no_run_of_patterns_outgrows_the_scratch():
    for pattern in {rule["pattern"] for rule in RULES}:
        for word in (pattern * 50, (pattern + "X") * 50, (pattern + "A") * 50):
            assert len(naive_respelled(word)) + 2 <= scratch_size(len(word)) // 2


@settings(derandomize=True, deadline=None)
@given(st.lists(st.text(), max_size=5), st.integers(1, 20))
def test_a_list_gets_the_codes_of_its_names(names, length):
    assert signatures(names, "phonix", length) == [phonix(name, length) for name in names]


def test_keys_are_the_bytes_of_the_codes():
    names = [answer["name"].lower() for answer in ANSWERS] + ["", "42"]
    stops = np.cumsum([len(name) for name in names])
    keys = phonix_keys(np.frombuffer("".join(names).encode(), np.uint8), np.append(0, stops[:-1]), stops, 5)
    assert keys.tolist() == [int.from_bytes(phonix(name, 5).encode(), "little") for name in names]


@pytest.mark.parametrize("name", ["", "123", " -'", "€ 😀", "@[`{"])
def test_no_letters_sound_like_nothing(name):
    assert (phonix(name), phonix_parts(name)) == ("", ("", ""))
    assert phonix_likeness(name, name) is Likeness.UNLIKE


def test_accents_case_and_punctuation_do_not_count():
    assert phonix("o'müller") == phonix("OMULLER") == "v540"
    assert phonix("E") == "v000"


@pytest.mark.parametrize(
    ("name", "candidate", "grade"),
    [
        ("Knight", "Nite", Likeness.LIKELY),
        ("Wood", "Woods", Likeness.LESS_LIKELY),
        ("Woods", "Wood", Likeness.LESS_LIKELY),
        ("Woo", "Wood", Likeness.LESS_LIKELY),
        ("Wood", "Woo", Likeness.LEAST_LIKELY),
        ("Wood", "Wool", Likeness.LEAST_LIKELY),
        ("Knight", "White", Likeness.UNLIKE),
    ],
)
def test_grades(name, candidate, grade):
    assert phonix_likeness(name, candidate) is grade


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: phonix("a", 0), "length"),
        (lambda: phonix(None), "None"),
        (lambda: signatures(["a", 3]), "not 3"),
        (lambda: signatures("Smith"), "list"),
        (lambda: signatures(["a"], "fonix"), '"phonix"'),
        (lambda: signatures(["a"], "soundex", 6), "always 4"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(StrclustError, match=cause):
        call()

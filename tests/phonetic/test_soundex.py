"""Each column of answers/soundex.csv is the output of the implementation that heads it."""

import csv
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strclust.phonetic import soundex

ANSWERS = csv.DictReader((Path(__file__).parent / "answers/soundex.csv").read_text("utf-8").splitlines())
BEYOND_APACHE = {
    "Müller": "M460",
    "Ångström": "A523",
    "Muñoz": "M520",
    "Çelik": "C420",
    "Łukasz": "L220",
    "Иванов": "I151",
}


@pytest.mark.parametrize("answer", list(ANSWERS), ids=lambda answer: answer["name"])
def test_known_answers(answer):
    assert soundex(answer["name"]) == BEYOND_APACHE.get(answer["name"], answer["apache"])


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_any_text_gets_a_well_formed_code_or_none(text):
    assert re.fullmatch("([A-Z][0-6]{3})?" if any(map(str.isalpha, text)) else "", soundex(text))

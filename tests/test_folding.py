import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from strclust import fold

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("", ""),
        (" -- ", ""),
        ("  Anne-Marie\u00a0O’Neil,\tJr. ", "anne marie oneil jr"),
        ("Straße STRASSE", "strasse strasse"),
        ("Łódź Søren Æsir İpek Đức", "lodz soren aesir ipek duc"),
        ("Ｋｅｎ ﬁn ٤٢", "ken fin 42"),
        ("soft\u00adhy\u200bphen", "softhyphen"),
        ("ΟΔΌΣ οδός", "οδοσ οδοσ"),
        ("أحمد", "احمد"),
        ("דָּוִד", "דוד"),
        ("ｶﾞｽ", "ガス"),
    ],
)
def test_known_answers(text, folded):
    assert fold(text) == folded


@pytest.mark.parametrize("text", ["मीना", "ใจดี", "김민준", "林晓岚", "ガス"])
def test_marks_that_spell_a_word_stay(text):
    assert fold(text) == text


@seeded
@given(st.text())
def test_folding_twice_changes_nothing_more(text):
    assert fold(fold(text)) == fold(text)


@seeded
@given(st.text(st.characters(categories=["L", "Nd", "Zs"])))
def test_case_and_composition_do_not_count(text):
    assert fold(unicodedata.normalize("NFD", text)) == fold(text.casefold()) == fold(text)

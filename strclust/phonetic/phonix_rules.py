"""Gadd's letter substitutions and digits, as tables that a kernel can read."""

import csv
from importlib.resources import files
from string import ascii_uppercase

import numpy as np

VOWELS = "AEIOUY"
DIGIT_OF = {
    letter: str(digit)
    for digit, letters in enumerate(("BP", "CGJKQ", "DT", "L", "MN", "R", "FV", "SXZ"), start=1)
    for letter in letters
}

# Kernels number the letters from 1, as the low five bits of ASCII do; 0 stands beyond a word's ends.
# A set of them is a bit mask.
_EDGE = 1
_LETTER = (1 << 27) - 2
IS_VOWEL = sum(1 << (ord(vowel) & 31) for vowel in VOWELS)
_CONTEXTS = {"": _EDGE | _LETTER, "V": IS_VOWEL, "C": _LETTER & ~IS_VOWEL}
_POSITIONS = {
    "any": (_EDGE | _LETTER, _EDGE | _LETTER),
    "start": (_EDGE, _EDGE | _LETTER),
    "middle": (_LETTER, _LETTER),
    "end": (_EDGE | _LETTER, _EDGE),
}
_RULES = list(csv.DictReader((files(__package__) / "phonix_rules.csv").read_text("ascii").splitlines()))


def _spelled(column: str) -> list[list[int]]:
    width = max(len(rule[column]) for rule in _RULES) + 1
    return [[ord(letter) & 31 for letter in rule[column].ljust(width, "\0")] for rule in _RULES]


PATTERNS = np.array(_spelled("pattern"), np.uint8)  # each row ends in 0
REPLACEMENTS = np.array(_spelled("replacement"), np.uint8)
BEFORE = np.array([_POSITIONS[rule["position"]][0] & _CONTEXTS[rule["before"]] for rule in _RULES])
AFTER = np.array([_POSITIONS[rule["position"]][1] & _CONTEXTS[rule["after"]] for rule in _RULES])
NEEDS = np.array([sum(1 << letter for letter in set(row) - {0}) for row in _spelled("pattern")])
DIGITS = np.array([0] + [ord(DIGIT_OF.get(letter, "\0")) for letter in ascii_uppercase], np.uint8)

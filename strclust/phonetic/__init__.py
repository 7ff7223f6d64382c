"""Phonetic signatures: short codes that are equal for names that sound alike."""

from strclust.phonetic.phonix_code import Likeness, TwoPartCode, phonix, phonix_likeness, phonix_parts
from strclust.phonetic.signature import CODES, signatures
from strclust.phonetic.soundex_code import soundex

__all__ = [
    "CODES",
    "Likeness",
    "TwoPartCode",
    "phonix",
    "phonix_likeness",
    "phonix_parts",
    "signatures",
    "soundex",
]

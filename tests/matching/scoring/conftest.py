"""Made-up recordings, and ways to spoil them."""

import numpy as np
import pytest

SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]


class Recordings:
    def __init__(self):
        self.random = np.random.default_rng(0)
        self._words = ["".join(self.random.choice(SYLLABLES, 3)) for _ in range(1500)]

    def words(self, count):
        return " ".join(self._words[at] for at in self.random.integers(len(self._words), size=count)).title()

    def make(self, count):
        return [
            {"title": self.words(4), "artist": self.words(2), "album": self.words(3)} for _ in range(count)
        ]

    def slipped(self, text):
        at = self.random.integers(len(text))
        return text[:at] + "x" + text[at + 1 :]


@pytest.fixture
def recordings():
    return Recordings()

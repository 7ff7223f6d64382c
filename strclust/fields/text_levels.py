"""Compare two texts. Words left out are weaker evidence of a difference than words replaced."""

from typing import Any

from strclust.fields.interning import Ids
from strclust.fields.phrases import cover, filled_to
from strclust.fields.splitting import Bytes
from strclust.fields.vocabulary import LETTER, LISTED, NO_WORD, NUMBER, PLAIN, Words
from strclust.runtime.jit import kernel, subkernel

STOP_WORD, LEGAL_FORM, COMPASS_WORD, GENERIC = range(LISTED, LISTED + 4)
ROLES = (
    ("stop", STOP_WORD),
    ("legal form", LEGAL_FORM),
    ("compass", COMPASS_WORD),
    ("number", PLAIN),
    ("generic", GENERIC),
    ("word", PLAIN),
)

EQUAL, NEARLY_EQUAL, CONTAINED, OVERLAPPING, SIBLINGS, DIFFERENT = 1, 2, 3, 6, 11, 12
COVERED = 0.84  # a text is taken as wholly covered from here, which allows for a slip in most words
CONTAINED_STEPS = (0.6, 0.35)
OVERLAPPING_STEPS = (0.7, 0.55, 0.4, 0.25, 0.1)


@subkernel
def _survey(ids: Ids, matched: Any, words: Words) -> tuple[float, int]:
    """Return how often a stranger holds the matched words, and a bit for each kind of marker unmatched."""
    rarest = second = 1.0
    markers = 0
    for index in range(len(ids)):
        word = words[ids[index]]
        if matched[index] > 0.5:
            rarest, second = min(rarest, word.share), min(second, max(rarest, word.share))
        elif word.role in (COMPASS_WORD, LETTER) or (word.role == NUMBER and word.length <= 4):
            markers |= 1 << word.role
        else:
            markers |= 1 << PLAIN
    # Words come in phrases, so the second counts for less than it would alone.
    return rarest * (second + 1e-3) ** 0.5, markers


@kernel
def compare_texts(lefts: Ids, rights: Ids, words: Words, text: Bytes, work: Any, out: Any) -> None:
    levels, chances, likeness = out
    key = lefts.shape[1] - 1
    for pair in range(len(lefts)):
        a, b = lefts[pair], rights[pair]
        if a[key] == NO_WORD or b[key] == NO_WORD:
            continue
        left, right = a[0 : filled_to(a, 0, key)], b[0 : filled_to(b, 0, key)]
        forward, backward = cover(left, right, words, text, work)
        left_chance, left_markers = _survey(left, work[1][2], words)
        right_chance, right_markers = _survey(right, work[1][3], words)
        less, more, mean = min(forward, backward), max(forward, backward), (forward + backward) / 2
        if a[key] == b[key]:
            level = EQUAL
        elif left_markers & right_markers & ~(1 << PLAIN) and less > 0.5:
            level, mean = SIBLINGS, mean / 2
        elif less >= COVERED and not (left_markers and right_markers):
            level = NEARLY_EQUAL
        elif more >= COVERED and not (left_markers and right_markers):
            level = CONTAINED + (less < CONTAINED_STEPS[0]) + (less < CONTAINED_STEPS[1])
        else:
            level = OVERLAPPING
            for step in OVERLAPPING_STEPS:
                level += mean < step
            level += level == SIBLINGS
        chance = max(left_chance, right_chance)
        if level <= NEARLY_EQUAL:
            chance = max(words[a[key]].share, words[b[key]].share) + 0.1 * chance
        levels[0, pair], chances[0, pair], likeness[0, pair] = level, chance, mean

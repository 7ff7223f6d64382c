"""Compare two texts. Words left out are weaker evidence of a difference than words replaced."""

from typing import Any

from strclust.arrays.hashing import Ids
from strclust.fields.tokens.phrases import PART_OF_CODE, cover, filled_to
from strclust.fields.tokens.splitting import Bytes
from strclust.fields.tokens.vocabulary import CODE, LETTER, LISTED, NO_WORD, NUMBER, PLAIN, Words
from strclust.runtime.jit import kernel, subkernel

STOP_WORD, LEGAL_FORM, GENERIC, ALTERNATIVE = range(LISTED, LISTED + 4)
ROLES = (
    ("stop", STOP_WORD),
    ("legal form", LEGAL_FORM),
    *((name, ALTERNATIVE + n) for n, name in enumerate(("compass", "school level", "sex", "colour"))),
    ("size", LETTER),
    ("number", PLAIN),
    ("generic", GENERIC),
    ("word", PLAIN),
)

EQUAL, NEARLY_EQUAL, CONTAINED, OVERLAPPING, SIBLINGS, DIFFERENT = 1, 2, 3, 6, 11, 12
ENDS = 2  # slots between the words and the key: the two ends of a word, one of which survives a slip
COVERED = 0.84  # a text is taken as wholly covered from here, which allows for a slip in most words
# Similarity leans this far to the better covered text, once the shared words weigh enough to name something.
LENIENCE, TELLING = 0.75, 1.05
OTHER_START = 0.95  # what is left of it when the first words differ
WORD_APART = 0.94  # and for each text with a word that finds no match, however common that word is
SEQUEL = 0.85  # and again when that word is a number, and the only one
RARE_CODE = 0.002  # a commoner one is a size or a standard, such as 1080p
CONTAINED_STEPS = (0.6, 0.35)
OVERLAPPING_STEPS = (0.7, 0.55, 0.4, 0.25, 0.1)


@subkernel
def _survey(ids: Ids, matched: Any, words: Words) -> tuple[float, float, int]:
    """Return the matched words' chance and weight, and a bit for each role among the unmatched."""
    rarest = second = 1.0
    mass, markers = 0.0, 0
    for index in range(len(ids)):
        word = words[ids[index]]
        if matched[index] > 0.5:
            mass += word.weight
            rarest, second = min(rarest, word.share), min(second, max(rarest, word.share))
        elif word.role >= ALTERNATIVE or word.role == LETTER or (word.role == NUMBER and word.length <= 4):
            markers |= 1 << word.role
        else:
            markers |= 1 << PLAIN
    # Words come in phrases, so the second counts for less than it would alone.
    return rarest * (second + 1e-3) ** 0.5, mass, markers


@subkernel
def _best_code(ids: Ids, matched: Any, words: Words) -> float:
    """Return how well a text's best model code was matched, or -1 if it holds none."""
    best = -1.0
    for index in range(len(ids)):
        word = words[ids[index]]
        if (word.role == CODE and word.length >= 4) or (word.role == NUMBER and word.length >= 6):
            best = max(best, matched[index] if word.share < RARE_CODE else -1.0)
    return best


@kernel
def compare_texts(lefts: Ids, rights: Ids, words: Words, text: Bytes, work: Any, out: Any) -> None:
    levels, chances, similarity = out
    key = lefts.shape[1] - 1
    for pair in range(len(lefts)):
        a, b = lefts[pair], rights[pair]
        if a[key] == NO_WORD or b[key] == NO_WORD:
            continue
        left, right = a[0 : filled_to(a, 0, key - ENDS)], b[0 : filled_to(b, 0, key - ENDS)]
        forward, backward = cover(left, right, words, text, work)
        left_chance, left_mass, left_markers = _survey(left, work[1][2], words)
        right_chance, right_mass, right_markers = _survey(right, work[1][3], words)
        less, more, mean = min(forward, backward), max(forward, backward), (forward + backward) / 2
        lenience = LENIENCE * min(1.0, min(left_mass, right_mass) / TELLING)
        alike = (lenience * more + (1 - lenience) * less) * (1.0 if work[0][0, 0] else OTHER_START)
        alike *= (WORD_APART if left_markers else 1.0) * (WORD_APART if right_markers else 1.0)
        alike *= SEQUEL if left_markers | right_markers == 1 << NUMBER else 1.0
        if a[key] == b[key]:
            level, alike = EQUAL, 1.0
        elif left_markers & right_markers & ~(1 << PLAIN) and less > 0.5:
            level, alike = SIBLINGS, alike * 0.7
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
        levels[0, pair], chances[0, pair], similarity[0, pair] = level, chance, alike
        if len(levels) > 1:
            mine, theirs = _best_code(left, work[1][2], words), _best_code(right, work[1][3], words)
            if max(mine, theirs) > 0 or min(mine, theirs) == 0:
                levels[1, pair] = 1 + (max(mine, theirs) < PART_OF_CODE) + (max(mine, theirs) == 0)

"""Compare two texts. Words left out are weaker evidence of a difference than words replaced."""

from typing import Any

from strclust.arrays.hashing import Ids
from strclust.fields.kinds.text.slots import ALTERNATIVE, word_count
from strclust.fields.tokens.phrases import PART_OF_CODE, SHORTENED, cover
from strclust.fields.tokens.splitting import Bytes
from strclust.fields.tokens.vocabulary import CODE, LETTER, NO_WORD, NUMBER, PLAIN, Words
from strclust.runtime.jit import kernel, subkernel

EQUAL, NEARLY_EQUAL, CONTAINED, OVERLAPPING, SIBLINGS, DIFFERENT = 1, 2, 3, 6, 11, 12
# What the words alone say, before the trees are asked.
UNLIKELY, OPEN, EVERY_WORD_MATCHED = range(3)
COVERED = 0.84  # a text is taken as wholly covered from here, which allows for a slip in most words
RARE_CODE = 0.002  # a commoner one is a size or a standard, such as 1080p
CONTAINED_STEPS = (0.6, 0.35)
OVERLAPPING_STEPS = (0.7, 0.55, 0.4, 0.25, 0.1)


@subkernel
def _survey(ids: Ids, matched: Any, words: Words) -> tuple[float, int]:
    """Return the matched words' chance, and a bit for each role among the unmatched."""
    rarest = second = 1.0
    markers = 0
    for index in range(len(ids)):
        word = words[ids[index]]
        if matched[index] > 0.5:
            rarest, second = min(rarest, word.share), min(second, max(rarest, word.share))
        elif word.role >= ALTERNATIVE or word.role == LETTER or (word.role == NUMBER and word.length <= 4):
            markers |= 1 << word.role
        else:
            markers |= 1 << PLAIN
    # Words come in phrases, so the second counts for less than it would alone.
    return rarest * (second + 1e-3) ** 0.5, markers


@subkernel
def _unmatched(ids: Ids, matched: Any, words: Words) -> tuple[int, float]:
    """Return a bit for each letter of the unmatched words, and how well the worst word was matched."""
    letters, worst = 0, 1.0
    for index in range(len(ids)):
        worst = min(worst, matched[index])
        if matched[index] <= 0.5:
            letters |= int(words[ids[index]].letters)
    return letters, worst


@subkernel
def _outlook(left: Ids, right: Ids, rows: Any, words: Words) -> int:
    """Take a pair as unlikely if each text has a word in place of the other's, and the two are unlike."""
    mine, my_worst = _unmatched(left, rows[2], words)
    theirs, their_worst = _unmatched(right, rows[3], words)
    if min(my_worst, their_worst) >= SHORTENED:
        return EVERY_WORD_MATCHED
    # An abbreviation has no letter of its own, and a slip has one on each side.
    mine, theirs = mine & ~theirs, theirs & ~mine
    return UNLIKELY if mine and theirs and (mine & mine - 1 or theirs & theirs - 1) else OPEN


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
    levels, chances, similarity, outlooks = out
    key = lefts.shape[1] - 1
    for pair in range(len(lefts)):
        a, b = lefts[pair], rights[pair]
        if a[key] == NO_WORD or b[key] == NO_WORD:
            continue
        left, right = a[0 : word_count(a)], b[0 : word_count(b)]
        forward, backward = cover(left, right, words, text, work)
        left_chance, left_markers = _survey(left, work[1][2], words)
        right_chance, right_markers = _survey(right, work[1][3], words)
        less, more, mean = min(forward, backward), max(forward, backward), (forward + backward) / 2
        if a[key] == b[key]:
            level, mean = EQUAL, 1.0
        elif left_markers & right_markers & ~(1 << PLAIN) and less > 0.5:
            level = SIBLINGS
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
        levels[0, pair], chances[0, pair], similarity[0, pair] = level, chance, mean
        if len(levels) > 1:
            if level <= CONTAINED or OVERLAPPING <= level <= OVERLAPPING + 1:
                outlooks[pair] = _outlook(left, right, work[1], words)
            mine, theirs = _best_code(left, work[1][2], words), _best_code(right, work[1][3], words)
            if max(mine, theirs) > 0 or min(mine, theirs) == 0:
                levels[1, pair] = 1 + (max(mine, theirs) < PART_OF_CODE) + (max(mine, theirs) == 0)

"""What the trees are told of a pair of texts. No feature names a word, so they carry over to any list."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.trees import Features
from strclust.fields.kinds.text.alignment import AlignedText, Flags, WordAlignment, total
from strclust.fields.kinds.text.slots import AFTER_STOP_WORD, ALTERNATIVE, COUNTRY, GENERIC, OTHER_SCRIPT
from strclust.fields.kinds.text.spelling import BY_EAR, IN_FULL, INITIALS, SKELETON, overlap
from strclust.fields.tokens.splitting import Bytes
from strclust.fields.tokens.vocabulary import LETTER, NUMBER

ABSENT = -1.0  # the value of a feature that has no word to describe


def prefixed(prefix: str, features: Features) -> Features:
    return {f"{prefix}: {name}": values for name, values in features.items()}


def greatest(values: NDArray[Any], chosen: Flags) -> NDArray[Any]:
    """Return the greatest value among each text's chosen words. No value is negative."""
    return np.asarray(((values + np.float32(1)) * chosen).max(axis=0) - 1)


def least(values: NDArray[Any], chosen: Flags) -> NDArray[Any]:
    found = np.where(chosen, values, np.float32(np.inf)).min(axis=0)
    return np.where(found < np.inf, found, ABSENT)


def share(weights: NDArray[Any], chosen: Flags) -> NDArray[np.float64]:
    return total(weights * chosen) / np.maximum(total(weights), 1e-6)


def _best_part(side: AlignedText) -> Features:
    """Describe the part between commas that is matched best, as an institution is within an address."""
    found, lost = side.rarity * ~side.left_over, side.rarity * side.left_over
    best, whole, missed = (np.zeros(side.ids.shape[1]) for _ in range(3))
    for number in range(side.part.max(initial=0) + 1):
        inside = side.part == number
        gain, loss = total(found * inside), total(lost * inside)
        whole, missed = np.maximum(whole, gain * (loss == 0)), np.where(gain > best, loss, missed)
        best = np.maximum(best, gain)
    return {"best part": best, "best part, left over": missed, "best whole part": whole}


def _inexact_marks(side: AlignedText) -> Flags:
    """Flag the numbers, codes and single letters that the other text lacks, however it spaces them."""
    return np.asarray((side.numeric | (side.roles == LETTER)) & (side.matched < 1))


def _of_side(side: AlignedText, text: Bytes) -> Features:
    over, rarity, pairs = side.left_over, side.rarity, np.arange(side.ids.shape[1])
    roles, lengths = side.roles, side.words["length"][side.ids]
    count, near, found = total(side.present), side.inexact & ~over, side.present & ~over
    started, unfinished = np.logical_or.accumulate(found), np.logical_or.accumulate(found[::-1])[::-1]
    return {
        "words": count,
        "rarity": total(rarity),
        "rarest": rarity.max(axis=0),
        "Monge-Elkan": side.cover,
        "Phonix": share(rarity, side.sounds_alike | ~side.inexact),
        "exact": share(rarity, ~side.inexact),
        "first word": side.matched[0],
        "last word": side.matched[count.astype(np.int64) - 1, pairs],
        "rarest word": side.matched[rarity.argmax(axis=0), pairs],
        "left over": total(over),
        "left over, rarity": total(rarity * over),
        "left over, rarest": greatest(rarity, over),
        "left over, commonest": least(rarity, over),
        "left over, longest": greatest(lengths, over),
        "left over, numbers": total(over & (roles == NUMBER)),
        "left over, longest number": greatest(lengths, over & (roles == NUMBER)),
        "inexact marks": total(_inexact_marks(side)),
        "left over, generic": total(over & (roles == GENERIC)),
        "inexact alternatives": total(side.inexact & (roles >= ALTERNATIVE)),
        "left over, in front": total(over & ~started),
        "left over, inside": total(over & started & unfinished),
        "left over, outside brackets": total(rarity * (over & ~side.bracketed)),
        "left over, first part": total(rarity * (over & (side.part == 0))),
        "left over, after stop word": total(over & (side.before == AFTER_STOP_WORD)),
        "near, least alike": least(side.matched, near),
        "near, plural": total(near & (text[side.words["start"][side.ids] + lengths - 1] == ord("s"))),
        "near, shortest": least(lengths, near),
        "near, commonest": least(rarity, near),
        "parts": side.part[-1],
        "bracketed": total(side.bracketed),
        "stop words": total(side.before == AFTER_STOP_WORD),
        **_best_part(side),
    }


def _of_shared_words(aligned: WordAlignment) -> Features:
    side, other = aligned.light, aligned.heavy
    found, roles = side.present & ~side.left_over, side.roles
    return {
        "same punctuation": side.punctuation == other.punctuation,
        "two scripts": (side.punctuation ^ other.punctuation) >= OTHER_SCRIPT,
        "neither in Latin": (side.punctuation & other.punctuation) >= OTHER_SCRIPT,
        "shared": total(found),
        "shared, rarity": total(side.rarity * found),
        "shared, rarest": greatest(side.rarity, found),
        "shared, not generic": total(found & (roles != GENERIC) & (roles < ALTERNATIVE)),
        "shared, rarest code": greatest(side.rarity, found & side.numeric),
        **dict(zip(("steps back", "steps in order", "steps that skip"), aligned.steps, strict=True)),
    }


def _of_replaced_words(aligned: WordAlignment) -> Features:
    """Describe what each text has in place of the other's. A word replaced tells more than a word added."""

    def in_both(figure: Callable[[AlignedText], NDArray[Any]]) -> NDArray[Any]:
        return np.asarray(np.minimum(total(figure(aligned.light)), total(figure(aligned.heavy))))

    return {
        "rarity": in_both(lambda side: side.rarity * side.left_over),
        "generic": in_both(lambda side: side.left_over & (side.roles == GENERIC)),
        "marks": in_both(_inexact_marks),
        "listed": in_both(
            lambda side: side.inexact & ((side.roles == COUNTRY) | (side.roles >= ALTERNATIVE))
        ),
    }


def _of_letters(aligned: WordAlignment) -> Features:
    light, heavy, vocabulary = aligned.light, aligned.heavy, aligned.vocabulary
    inexact = light.ids * light.inexact, heavy.ids * heavy.inexact
    left_over = light.ids * light.left_over, heavy.ids * heavy.left_over
    whole, rest = overlap(light.ids, heavy.ids, vocabulary), overlap(*inexact, vocabulary)
    skeleton = overlap(light.ids, heavy.ids, vocabulary, SKELETON)
    acronyms = [
        overlap(short, long, vocabulary, IN_FULL, INITIALS) for short, long in (left_over, left_over[::-1])
    ]
    first_parts = overlap(light.ids * (light.part == 0), heavy.ids * (heavy.part == 0), vocabulary)
    numbers = overlap(light.ids * light.numeric, heavy.ids * heavy.numeric, vocabulary)
    return {
        "letters, light": whole.left,
        "letters, heavy": whole.right,
        "letters, ratio": whole.ratio,
        "letters, edits": whole.edits,
        "letters, slips": whole.slips,
        "letters, subsequence": whole.of_left(whole.subsequence),
        "letters, start": whole.of_left(whole.start),
        "letters, end": whole.of_left(whole.end),
        "letters, trigrams": whole.of_left(whole.trigrams),
        "inexact, light": rest.left,
        "inexact, heavy": rest.right,
        "inexact, ratio": rest.ratio,
        "inexact, edits": rest.edits,
        "inexact, slips": rest.slips,
        "inexact, slips by ear": overlap(*inexact, vocabulary, BY_EAR).slips,
        "inexact, changed": rest.changed,
        "inexact, longer by": np.abs(rest.left - rest.right),
        "inexact, unshared letters": rest.left + rest.right - 2 * rest.letters,
        "inexact, subsequence": rest.subsequence / np.maximum(np.minimum(rest.left, rest.right), 1),
        "inexact, start": rest.start,
        "inexact, end": rest.end,
        "inexact, skeleton": overlap(*inexact, vocabulary, SKELETON).ratio,
        "skeleton, ratio": skeleton.ratio,
        "skeleton, edits": skeleton.edits,
        "skeleton, start": skeleton.start,
        "skeleton, trigrams": skeleton.of_left(skeleton.trigrams),
        "acronym, letters": np.maximum(*(found.subsequence for found in acronyms)),
        "acronym, share": np.maximum(*(found.of_left(found.subsequence) for found in acronyms)),
        "first parts, ratio": first_parts.ratio,
        "numbers, edits": numbers.edits,
        "numbers, shortest": np.minimum(numbers.left, numbers.right),
    }


def pair_features(aligned: WordAlignment) -> Features:
    """Describe each pair by its two texts and the list's word counts alone."""
    light, heavy = (_of_side(side, aligned.vocabulary.text) for side in (aligned.light, aligned.heavy))
    sides = {**prefixed("light", light), **prefixed("heavy", heavy)}
    replaced = prefixed("replaced", _of_replaced_words(aligned))
    return {**sides, **replaced, **_of_shared_words(aligned), **_of_letters(aligned)}

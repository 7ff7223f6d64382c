"""Find the pairs of records that are worth comparing, without looking at all pairs.

A record's terms are its words and signatures. Records that share a rare term, or two terms that
strangers would seldom share at once, get the same key; sorting the keys brings them together.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.hashing import SPREAD, Hashes, Ids
from strclust.arrays.pairs import NO_PAIRS, Pairs, distinct, pack, united
from strclust.arrays.sorting import sort
from strclust.fields.field import Encoded, Field
from strclust.fields.tokens.vocabulary import NO_WORD
from strclust.runtime.jit import kernel
from strclust.runtime.threads import each, each_by_cost, spans_for_share

ALL_PAIRS = 250  # with this many records or fewer, every pair is compared
# A term is rare if no more than EFFORT / records hold it. More effort finds fainter duplicates, slower.
EFFORT, RARE_RANGE = 300_000, (4, 120)
PAIRED_STRANGERS = 0.12  # strangers expected to share two terms, for each that may share one
SOLE_FIELD = 16  # times as many, where no other field can find what this one misses
# Two terms that are common, but about equally so, may be the words of one large entity, and also make a key.
ONE_ENTITY, LARGE_ENTITY = 1.5, 0.02
KEYS_AT_ONCE = 1 << 20  # to a thread
PAIRED_FIELDS = 6  # only the most telling fields are combined, and descriptions only where others are few
WINDOW = 3  # in a block that is too large, each record meets this many on either side


class BlockingTerms(NamedTuple):
    """A field's terms for each record; the last is its key."""

    ids: Ids
    hashes: Hashes  # of each word
    counts: NDArray[np.float32]  # of the records that hold each word


@dataclass(frozen=True)
class Plan:
    """The passes that make keys: each takes one field's terms, or pairs of two fields' terms."""

    passes: tuple[tuple[int, int | None], ...]
    rare: int
    records: int
    whole_keys: tuple[bool, ...]  # for each field, whether its key is used however common it is

    @property
    def largest_block(self) -> int:
        """More records than this with one key meet only their neighbours."""
        return 2 * self.rare


def plan(fields: Sequence[Field], encoded: Sequence[Encoded], records: int) -> Plan:
    """Choose the passes for a list of so many records, given the weighed fields of some or all of them."""
    worth = [
        float(field.vocabulary.words["weight"][field.slots[:1000, -1]] @ (field.slots[:1000, -1] > 0))
        for field in encoded
    ]
    ranked = sorted(range(len(fields)), key=lambda i: -worth[i])
    loose = [i for i in ranked if fields[i].attributes[0].descriptive]
    used = [i for i in ranked if i not in loose]
    used += loose[: max(PAIRED_FIELDS - 2 * len(used), 0)]
    # Alone, a field that is nearly unique already finds all that it can.
    paired = [i for i in used if not fields[i].nearly_unique]
    rare = int(np.clip(EFFORT // max(records, 1), *RARE_RANGE))
    passes: list[tuple[int, int | None]] = [*combinations(paired[:PAIRED_FIELDS], 2)]
    # In a long list, two parts of a person's name alone bring up far more namesakes than duplicates.
    thorough = rare > RARE_RANGE[0] or len(fields) == 1
    passes += [(i, i) for i in paired[:PAIRED_FIELDS] if fields[i].pairs_own_terms or (thorough and i == 0)]
    passes += [(index, None) for index in used]
    return Plan(
        tuple(passes), rare, records, tuple(field.key_is_rare or len(fields) == 1 for field in fields)
    )


@kernel
def _paired_keys(
    a: BlockingTerms,
    b: BlockingTerms,
    start: int,
    within: bool,
    strangers: float,
    records: int,
    shift: Any,
    keys: Hashes,
) -> int:
    """Write each key above its record's number. Every key is written, and only a wanted one counted."""
    count = 0
    for record in range(len(a.ids)):
        number = np.uint64(start + record)
        for i in range(a.ids.shape[1]):
            x = a.ids[record, i]
            for j in range(i + 1 if within else 0, b.ids.shape[1] if x else 0):
                y = b.ids[record, j]
                keys[count] = ((a.hashes[x] + b.hashes[y]) * SPREAD >> shift << shift) | number
                fewer, more = min(a.counts[x], b.counts[y]), max(a.counts[x], b.counts[y])
                one_entity = (more < ONE_ENTITY * fewer) & (fewer > LARGE_ENTITY * records)
                count += (y > 0) & ((fewer * more <= strangers) | one_entity)
    return count


def _common(terms: BlockingTerms, rare: int, with_key: bool) -> Callable[[slice], BlockingTerms]:
    """Keep the terms that are too common to stand alone, renumbered so that their tables stay in cache.

    Return what gives them for a span of the records.
    """
    common = terms.counts > rare
    common[NO_WORD] = True
    kept, numbers = np.flatnonzero(common), np.zeros(len(common), np.int32)
    numbers[kept] = np.arange(len(kept))
    ids, tables = terms.ids if with_key else terms.ids[:, :-1], (terms.hashes[kept], terms.counts[kept])
    return lambda span: BlockingTerms(numbers.take(ids[span]), *tables)


def pass_keys(
    terms: Sequence[BlockingTerms], plan: Plan, first: int, second: int | None, shift: int
) -> Hashes:
    """Return one pass's sorted keys, each with its record's number in the lowest `shift` bits."""
    bits = np.uint64(shift)
    if second is None:
        keys = _single_keys(terms[first], plan.rare, plan.whole_keys[first], bits)
    else:
        keys = _keys_of_two(terms, plan, first, second, bits)
    sort(keys)
    return keys


def _single_keys(terms: BlockingTerms, rare: int, whole_key: bool, shift: np.uint64) -> Hashes:
    ids, hashes, counts = terms
    wanted = ((counts > 1) & (counts <= rare)).take(ids)
    if whole_key:
        wanted[:, -1] = counts.take(ids[:, -1]) > 1
    places = np.flatnonzero(wanted)
    keys: Hashes = hashes.take(ids.ravel().take(places)) * SPREAD >> shift << shift
    keys |= (places // ids.shape[1]).astype(np.uint64)
    return keys


def _keys_of_two(
    terms: Sequence[BlockingTerms], plan: Plan, first: int, second: int, shift: np.uint64
) -> Hashes:
    within = first == second
    sides = [
        _common(terms[i], plan.rare, not (within or plan.whole_keys[i]))
        for i in dict.fromkeys((first, second))
    ]
    strangers = PAIRED_STRANGERS * plan.rare * plan.records * (SOLE_FIELD if len(terms) == 1 else 1)

    def of_span(span: slice) -> Hashes:
        common = [side(span) for side in sides]
        a, b = common[0], common[-1]
        keys = np.empty(a.ids.size * b.ids.shape[1] + 1, np.uint64)
        return keys[: _paired_keys(a, b, span.start, within, strangers, plan.records, shift, keys)]

    share = 1 / sum(other is not None for _, other in plan.passes)
    parts = each(of_span, spans_for_share(len(terms[first].ids), share))
    return np.concatenate(parts) if len(parts) > 1 else parts[0]


@kernel
def _pair_up(keys: Hashes, shift: Any, small: int, sides: NDArray[np.uint8], pairs: Pairs) -> int:
    count = start = 0
    mask = (np.uint64(1) << shift) - np.uint64(1)
    while start < len(keys):
        stop = start + 1
        while stop < len(keys) and keys[stop] >> shift == keys[start] >> shift:
            stop += 1
        reach = small if stop - start <= small else WINDOW * (2 if len(sides) else 1)
        for i in range(start, stop - 1):
            for j in range(i + 1, min(stop, i + 1 + reach)):
                left, right = np.int64(keys[i] & mask), np.int64(keys[j] & mask)
                if left != right and (len(sides) == 0 or sides[left] != sides[right]):
                    if count < len(pairs):
                        pairs[count] = left << 32 | right
                    count += 1
        start = stop
    return count


def pairs_sharing(keys: Hashes, shift: int, plan: Plan, sides: NDArray[np.uint8]) -> Pairs:
    """Return the pairs of records whose sorted keys are equal; if there are `sides`, only those across."""
    count, pairs = len(keys) + 1, np.empty(0, np.int64)
    while count > len(pairs):
        pairs = np.empty(count, np.int64)
        count = _pair_up(keys, np.uint64(shift), plan.largest_block, sides, pairs)
    return distinct(pairs[:count])


def _runs(keys: Hashes, shift: int) -> list[Hashes]:
    """Cut sorted keys between unequal ones: a list of one column has a single long pass."""
    firsts = keys[KEYS_AT_ONCE::KEYS_AT_ONCE] >> np.uint64(shift) << np.uint64(shift)
    return np.split(keys, np.searchsorted(keys, firsts))


def weigh_words(fields: Sequence[Field], encoded: Sequence[Encoded]) -> list[BlockingTerms]:
    """Count and weigh each field's words over a whole list, and return its terms."""
    sizes = [field.slots.nbytes + field.vocabulary.words.nbytes for field in encoded]
    return each_by_cost(lambda i: weighed_terms(fields[i], encoded[i], *encoded[i].tally()), sizes)


def weighed_terms(field: Field, encoded: Encoded, counts: NDArray[np.integer], filled: int) -> BlockingTerms:
    """Weigh a batch's words by their `counts` among a list's `filled` records, and return its terms."""
    field.weigh(encoded.vocabulary.words, counts, filled)
    return BlockingTerms(
        np.ascontiguousarray(field.blocking_terms(encoded)),
        encoded.vocabulary.hashes,
        counts.astype(np.float32),
    )


def find_candidates(
    terms: Sequence[BlockingTerms], plan: Plan, sides: NDArray[np.uint8], also: Pairs = NO_PAIRS
) -> Pairs:
    """Return the pairs to compare, sorted, and `also` these sorted ones among them."""
    if plan.records <= ALL_PAIRS:
        left, right = np.triu_indices(plan.records, 1)
        return united([pack(left, right)[sides[left] != sides[right] if len(sides) else slice(None)], also])
    shift = plan.records.bit_length()

    def search(fields: tuple[int, int | None]) -> list[Pairs]:
        runs = _runs(pass_keys(terms, plan, *fields, shift), shift)
        return each(lambda keys: pairs_sharing(keys, shift, plan, sides), runs)

    return united([*chain.from_iterable(each(search, plan.passes, "Finding candidates")), also])

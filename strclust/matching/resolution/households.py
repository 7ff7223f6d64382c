"""Group clusters that share a home."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from strclust.arrays.pairs import NO_PAIRS, Pairs, unpack
from strclust.errors import StrclustError
from strclust.fields.field import MISSING, Comparisons, Encoded
from strclust.fields.inference.schema import Schema
from strclust.fields.kinds.address.field import Address
from strclust.fields.kinds.address.levels import BY_STREET, BY_UNIT, DIFFERENT, MISSPELT, NO_NUMBER, SAME
from strclust.matching.resolution.clusters import Cuts, Rules, resolve
from strclust.matching.resolution.linkage import Floats, Nodes
from strclust.matching.scoring.comparison import BATCH, compare
from strclust.matching.scoring.matcher import Matcher
from strclust.matching.scoring.model import COMPANION, MATCH, posteriors
from strclust.matching.scoring.scores import Scores
from strclust.runtime.threads import each_span

# The least chance that two records in one building share a home: with the same flat, or with no flat named.
SAME_FLAT, NO_FLAT = 0.95, 0.6
AT_HOME = 0.5  # the chance from which two records are taken to share a home


def street_address(schema: Schema) -> Address:
    """Return the field that tells homes apart."""
    for field in schema.fields:
        if isinstance(field, Address) and any(source.kind.startswith("address") for source in field.sources):
            return field
    raise StrclustError(
        "Households need a street address, and no column holds one. Name it with --kind COLUMN=address."
    )


def _at_one_door(address: Comparisons) -> NDArray[np.bool_]:
    street, flat = address.levels[BY_STREET], address.levels[BY_UNIT]
    return np.asarray((street != MISSING) & (street <= NO_NUMBER) & (flat != DIFFERENT))


def home_scorer(matcher: Matcher, encoded: Sequence[Encoded]) -> Callable[[Pairs], Scores]:
    """Return a function that scores pairs of these records by the chance that they share a home."""
    fields = matcher.schema.fields
    address = street_address(matcher.schema)
    at = fields.index(address)
    has_flat = address.has_flat(encoded[at])

    def shares_home(left: Nodes, right: Nodes, found: Comparisons) -> Floats:
        comparisons = compare(fields, encoded, left, right, known={at: found})
        street, flat = found.levels[BY_STREET], found.levels[BY_UNIT]
        related = posteriors(matcher.model.odds(comparisons))[[MATCH, COMPANION]].sum(axis=0)
        floor = np.where(flat == SAME, SAME_FLAT, np.where(has_flat[left] | has_flat[right], 0, NO_FLAT))
        return np.asarray(np.maximum(related, floor * (street <= MISSPELT)))

    def score(pairs: Pairs) -> Scores:
        chances = np.zeros(len(pairs))

        def work(start: int, stop: int) -> None:  # Most candidates live apart, which the address alone shows.
            left, right = unpack(pairs[start:stop])
            found = compare([address], [encoded[at]], left, right)
            near = np.flatnonzero(_at_one_door(found))
            chances[start + near] = shares_home(
                left[near], right[near], Comparisons._make(part[:, near] for part in found)
            )

        each_span(work, len(pairs), BATCH)
        return Scores(pairs, chances / (1 + 1e-12 - chances), chances, np.zeros(len(pairs), np.float32))

    return score


def find_homes(matcher: Matcher, encoded: Sequence[Encoded], candidates: Pairs) -> Nodes:
    """Return the least record at the same home as each record, or -1 if it shares one with no row."""
    size, score = len(encoded[0].slots), home_scorer(matcher, encoded)
    scores, rules = score(candidates), Rules(NO_PAIRS, NO_PAIRS, np.zeros((0, size), np.int64))
    homes = resolve(size, scores, score, Cuts(AT_HOME, AT_HOME, size), rules)
    housed = np.zeros(size, np.bool_)
    housed[np.concatenate(unpack(candidates[scores.probability >= AT_HOME]))] = True
    return np.where(housed, homes, -1)


def choose_homes(clusters: Nodes, homes: Nodes) -> Nodes:
    """Give each row its cluster's one home: where it has company, or else where most of its rows are."""
    stays, of_row, rows = np.unique(clusters << 32 | homes, return_inverse=True, return_counts=True)
    cluster, home = unpack(stays)
    return best_homes(cluster, home, rows, np.bincount(home)[home])[cluster[of_row]]


def best_homes(cluster: Nodes, home: Nodes, rows: Nodes, residents: Nodes) -> Nodes:
    """Return each cluster's home, given its `rows` at each and how many clusters are `residents` there."""
    order = np.lexsort((home, rows, residents > 1, cluster))
    chosen = np.zeros(cluster.max(initial=0) + 1, np.int64)
    chosen[cluster[order]] = home[order]
    return chosen

"""Let a record that states two names vouch for both, as "Ames LLC dba Udon" does."""

import numpy as np

from strclust.arrays.components import components
from strclust.arrays.pairs import unpack
from strclust.fields.field import Encoded, Field
from strclust.fields.tokens.vocabulary import NO_WORD
from strclust.matching.resolution.clusters import Rules, torn
from strclust.matching.resolution.linkage import Nodes
from strclust.matching.scoring.scores import Scores


def united_by_aliases(clusters: Nodes, head: Field, encoded: Encoded, strong: Scores, rules: Rules) -> Nodes:
    """Unite the cluster of each record that has an alias with that of its best partner under either name.

    Those two partners are wholly unlike, so average link leaves one of them out.
    """
    left, right = unpack(strong.pairs)
    split = clusters[left] != clusters[right]
    bridges = np.unique(np.concatenate([left[split], right[split]]))
    bridges = bridges[head.leading_words(encoded.take(bridges))[1] != NO_WORD]
    if not len(bridges):
        return clusters
    own, partners, odds = np.append(left, right), np.append(right, left), np.tile(strong.odds, 2)
    kept = np.isin(own, bridges)
    own, partners, odds = own[kept], partners[kept], odds[kept]
    by_alias = head.leading_words(encoded.take(own))[1] == head.leading_words(encoded.take(partners))[0]
    ranked = np.lexsort((partners, -odds))
    best = ranked[np.unique((2 * own + by_alias)[ranked], return_index=True)[1]]
    best = best[np.isin(own[best], own[by_alias])]
    united = components(len(clusters), clusters[own[best]], clusters[partners[best]])[clusters]
    return np.where(np.isin(united, united[torn(united, rules)]), clusters, united)

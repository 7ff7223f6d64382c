"""Judge a word's rarity by the entities that hold it, once a first clustering has found them.

Counted by records, the one word that names a large entity looks too common to matter.
"""

import numpy as np

from strclust.arrays.pairs import distinct, unpack
from strclust.fields.field import Encoded, Field
from strclust.matching.resolution.linkage import Nodes

LONGEST_RECOUNTED = 10_000  # records; in a longer list no one entity sways the counts


def reweigh_by_clusters(field: Field, encoded: Encoded, clusters: Nodes) -> None:
    """Weigh the field's words anew, counting each once a cluster."""
    held = distinct((clusters[:, None] << 32 | encoded.slots).ravel())
    counts = np.bincount(unpack(held)[1], minlength=len(encoded.vocabulary.words))
    field.weigh(encoded.vocabulary.words, counts + 1, len(np.unique(clusters)))

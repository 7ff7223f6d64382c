"""Each text's circle: the texts that are likely to name its entity, each as much as it is likely."""

import numpy as np
from scipy.sparse import csr_array, eye_array

from strclust.arrays.pairs import Pairs, unpack
from strclust.arrays.trees import Features
from strclust.fields.kinds.text.alignment import AlignedText, Singles
from strclust.fields.kinds.text.features import greatest, least, share
from strclust.matching.blocking.neighbours import Indices, holdings, row_products, unit_rows
from strclust.matching.context.text_list import TextList
from strclust.matching.scoring.prior import Floats

KNOWN = 0.1  # the share of a circle that must hold a word, for it to be known there


class Circles:
    """The words that a whole circle holds are the core of its name, however common they are in the list."""

    def __init__(self, listed: TextList, pairs: Pairs, probability: Floats) -> None:
        edges = csr_array((probability, unpack(pairs)), (len(listed), len(listed)))
        self._graph = csr_array(edges + edges.T + eye_array(len(listed))).astype(np.float32)
        self.sizes: Floats = self._graph.sum(axis=1)
        self._holders, self._rows = (
            listed.count_words(np.ones(len(listed))),
            listed.count_words(listed.copies),
        )
        # A word's rarity among entities: the texts of one circle share a single vote.
        entities, holders = (1 / self.sizes).sum() + 2, listed.count_words(1 / self.sizes) + 1
        self._rarity = (np.log(entities / np.minimum(holders, entities - 1)) / np.log(entities)).astype(
            np.float32
        )
        self._shares = csr_array(self._graph.multiply(1 / self.sizes[:, None]) @ holdings(listed.words))
        self._shares.sort_indices()
        self._centres = unit_rows(csr_array(self._shares.multiply(self._rarity[: self._shares.shape[1]])))

    def of_pairs(self, left: Indices, right: Indices) -> Features:
        return {
            "centres": row_products(self._centres, left, right),
            "common neighbours": row_products(self._graph, left, right),
        }

    def _held_by(self, texts: Indices, side: AlignedText) -> Singles:
        """Return the share of each text's circle that holds each of the side's words."""
        places, pairs = np.nonzero(side.present)
        shares = np.zeros(side.ids.shape, np.float32)
        shares[places, pairs] = self._shares[texts[pairs], side.ids[places, pairs]]
        return shares

    def of_side(self, texts: Indices, partners: Indices, side: AlignedText) -> Features:
        rarity, over = self._rarity[side.ids] * side.present, side.left_over
        here, there = self._held_by(texts, side), self._held_by(partners, side)
        core, shared = rarity * here * here, side.present & ~over
        return {
            "cover by entities": share(rarity, shared),
            "left over by entities": greatest(rarity, over),
            "shared by entities": greatest(rarity, shared),
            "core covered": share(core, shared),
            "core left over": greatest(core * (1 - there).clip(0), over),
            "core shared": greatest(rarity * here * there, side.present),
            "known there": share(rarity, shared | (there > KNOWN)),
            "left over, least holders": least(self._holders[side.ids], over),
            "shared, least holders": least(self._holders[side.ids], shared),
            "near, least rows": least(self._rows[side.ids], side.inexact & ~over),
        }

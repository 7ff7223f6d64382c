"""What two lists show that one does not. Texts of one list are mostly different things, however alike."""

import numpy as np

from strclust.arrays.pairs import Pairs, unpack
from strclust.arrays.trees import Features
from strclust.fields.kinds.text.alignment import AlignedText, Singles
from strclust.fields.kinds.text.features import greatest, least
from strclust.matching.blocking.neighbours import Indices, row_products
from strclust.matching.context.rivals import NO_RIVAL, BestScores
from strclust.matching.context.text_list import TextList
from strclust.matching.scoring.prior import Floats

SURE = 1.5  # log odds from which a text has most likely found its partner


class TwoLists:
    """From the scored `siblings`, which are in one list, and the ranking of the pairs `across`."""

    def __init__(self, listed: TextList, siblings: Pairs, log_odds: Floats, across: BestScores) -> None:
        assert listed.longer is not None
        self._longer, size, ends = listed.longer, len(listed), unpack(siblings)
        self._siblings = BestScores(size, *ends, log_odds, NO_RIVAL).scores[:, 0]
        self._cosines = BestScores(size, *ends, row_products(listed.vectors.trigrams, *ends), 0).scores[:, 0]
        # The second best of a text that has a sure partner is a decoy: its best, had the partner been absent.
        firsts, seconds = across.scores[~self._longer, :2].T
        self._decoys, self._unsure = np.sort(seconds[firsts > SURE]), np.sort(firsts[firsts <= SURE])
        # How much commoner than expected a word is in the shorter list, but for the text in hand.
        in_short, in_long = listed.count_words(~self._longer), listed.count_words(self._longer)
        expected = (in_short + in_long - 1).clip(0) * np.mean(~self._longer) + 0.5
        self._skews = (np.array([(in_short - 1).clip(0), in_short]) + 0.5) / expected

    def of_pairs(self, log_odds: Floats) -> Features:
        """Say how often a text with no partner has so good a candidate, and how often an unsure text has."""
        nearly = np.minimum(log_odds - 0.5, SURE - 1)
        decoys, unsure = (
            (len(scores) - np.searchsorted(scores, nearly) + 1) / (len(scores) + 5)
            for scores in (self._decoys, self._unsure)
        )
        return {"decoys as good": decoys, "unsure as good": unsure, "decoys to unsure": decoys / unsure}

    def of_side(self, texts: Indices, side: AlignedText) -> Features:
        skew = self._skews[self._longer[texts].astype(np.intp), side.ids].astype(np.float32)
        return {"least skew": least(skew, side.left_over), "most skew": greatest(skew, side.left_over)}

    def standing(self, texts: Indices, log_odds: Floats, trigrams: Singles) -> Features:
        return {
            "lead over sibling": log_odds - self._siblings[texts],
            "lead over sibling in trigrams": trigrams - self._cosines[texts],
            "sibling in trigrams": self._cosines[texts],
        }

"""What the trees are told of the rest of the list, beside what a pair shows by itself."""

from collections.abc import Iterator

import numpy as np

from strclust.arrays.pairs import Pairs, unpack
from strclust.arrays.trees import Features
from strclust.fields.kinds.text.alignment import AlignedText, Flags, Singles, WordAlignment
from strclust.fields.kinds.text.features import pair_features, prefixed
from strclust.matching.blocking.neighbours import Indices, Vectors, row_products
from strclust.matching.context.circles import Circles
from strclust.matching.context.habits import Habits
from strclust.matching.context.rivals import NO_RIVAL, BestScores
from strclust.matching.context.text_list import TextList
from strclust.matching.context.two_lists import TwoLists
from strclust.matching.scoring.prior import Floats, probability_of

# A pair with lower log odds is judged again only if it is among a text's few best. Lower is slower.
HOPELESS, LEADING = -4.5, 3
UNLIKELY = -3.0  # pairs with lower log odds say nothing of a list's habits, or of who belongs with whom


class Context:
    """A list with its scored neighbours, from which any pair of its texts can be described."""

    def __init__(self, listed: TextList, pairs: Pairs, log_odds: Floats) -> None:
        self.listed, size, rivals = listed, len(listed), listed.rivals(pairs)
        (left, right), own = unpack(pairs[rivals]), log_odds[rivals]
        self.ranking = BestScores(size, left, right, own, NO_RIVAL)
        self._cosines = [
            BestScores(size, left, right, row_products(view, left, right), 0) for view in listed.vectors
        ]
        # A rival that has a better partner of its own is less of a rival.
        taken = [np.logaddexp(0, self.ranking.best_other(*ends)) for ends in ((right, left), (left, right))]
        self._free = BestScores(size, left, right, np.concatenate([own - each for each in taken]), NO_RIVAL)

        probability, likely = probability_of(log_odds), log_odds > UNLIKELY
        self._circles = Circles(listed, pairs[likely], probability[likely])
        self._two = None
        if listed.longer is None:
            self._habits = {"matches": Habits(listed, pairs[likely], probability[likely])}
        else:
            self._two = TwoLists(listed, pairs[~rivals], log_odds[~rivals], self.ranking)
            short, long = listed.short_and_long(pairs)
            chosen = {
                "matches": self.ranking.partners[short, 0] == long,
                "siblings": ~rivals & (log_odds > 2 * UNLIKELY),
            }
            self._habits = {
                name: Habits(listed, pairs[own], np.sqrt(probability[own])) for name, own in chosen.items()
            }

    def undecided(self, pairs: Pairs, log_odds: Floats) -> Flags:
        """Say which pairs the rest of the list could make a match."""
        ends = unpack(pairs) if self._two is None else self.listed.short_and_long(pairs)[:1]
        leading = np.any([self.ranking.rank(texts, log_odds) < LEADING for texts in ends], axis=0)
        return np.asarray(self.listed.rivals(pairs) & (leading | (log_odds > HOPELESS)))

    def _of_list(self) -> Iterator[tuple[str, float]]:
        best, longer = probability_of(self.ranking.scores[:, :2].astype(np.float64)), self.listed.longer
        yield "texts", float(np.log2(len(best)).round())
        sides = (
            {"all": np.ones(len(best), np.bool_)} if longer is None else {"short": ~longer, "long": longer}
        )
        for name, side in sides.items():
            first, second = best[side].sum(axis=0) / (side.sum() + 10)
            yield f"{name}, with a match", first
            yield f"{name}, with two", second / (first + 0.01)

    def _standing(
        self, texts: Indices, partners: Indices, log_odds: Floats, cosines: list[Singles]
    ) -> Features:
        rival = self.ranking.best_other(texts, partners)
        return {
            "rank": self.ranking.rank(texts, log_odds),
            "rival": rival,
            "lead": log_odds - rival,
            "lead over third": log_odds - self.ranking.best_other(texts, partners, 2),
            "lead over free": log_odds - self._free.best_other(texts, partners),
            "degree": self._circles.sizes[texts],
            "copies": self.listed.copies[texts],
            **{
                f"lead in {name}": cosine - ranking.best_other(texts, partners)
                for name, ranking, cosine in zip(Vectors._fields, self._cosines, cosines, strict=True)
            },
            **(self._two.standing(texts, log_odds, cosines[0]) if self._two else {}),
        }

    def _of_words(self, texts: Indices, partners: Indices, side: AlignedText) -> Features:
        features = dict(self._circles.of_side(texts, partners, side))
        for name, habits in self._habits.items():
            features |= prefixed(name, habits.of_side(texts, side))
        return {**features, **(self._two.of_side(texts, side) if self._two else {})}

    def _parts(self, pairs: Pairs, aligned: WordAlignment, log_odds: Floats) -> Iterator[Features]:
        left, right = unpack(pairs)
        light, heavy = aligned.light_and_heavy(left, right)
        cosines = [row_products(view, left, right) for view in self.listed.vectors]
        yield {"log odds": log_odds, **dict(zip(Vectors._fields, cosines, strict=True))}
        yield {"fewer copies": np.minimum(self.listed.copies[left], self.listed.copies[right])}
        yield (circles := self._circles.of_pairs(left, right))
        yield {f"{name}: repeats": habits.repeats(aligned) for name, habits in self._habits.items()}
        yield {f"list: {name}": np.full(len(pairs), figure) for name, figure in self._of_list()}
        yield prefixed("light", self._of_words(light, heavy, aligned.light))
        yield prefixed("heavy", self._of_words(heavy, light, aligned.heavy))
        names, ends = ("light", "heavy"), (light, heavy)
        if self._two:
            names, ends = ("short", "long"), self.listed.short_and_long(pairs)
            yield {"light is short": light == ends[0], **self._two.of_pairs(log_odds)}
        for name, (texts, partners) in zip(names, (ends, ends[::-1]), strict=True):
            yield prefixed(name, self._standing(texts, partners, log_odds, cosines))
            yield {f"{name}: neighbours in common": circles["common neighbours"] / self._circles.sizes[texts]}

    def features(self, pairs: Pairs, log_odds: Floats) -> Features:
        """Describe pairs, given the log odds that each has by itself."""
        aligned = self.listed.aligned(pairs)
        parts = pair_features(aligned), *self._parts(pairs, aligned, log_odds)
        return {name: values for part in parts for name, values in part.items()}

"""Estimate, from one column of text, the similarity at which two values are as likely one entity as not."""

import numpy as np

from strclust.matching.resolution.linkage import Floats, Nodes

STRICTEST, LAXEST = 0.89, 0.2
STRONG = 0.76  # pairs this alike are nearly all matches, and show how varied the list's entities are
IMAGINED = 50  # records without a variant, beside the real ones, so that a short list keeps a strict cut
LAXITY = 0.85  # how fast the cut falls with the strong pairs that a record has
CROWDED = 1.3  # pairs this many times as dense as the strong ones are mostly strangers
FAINT = 0.4  # few true partners are less alike than this
STEP = 0.025
TOLERANCE = 0.003  # the strictest cut that expects an F1 this near the best is taken


def cut_within(similarity: Floats, share: float, records: int) -> float:
    """Return the cut for one list, from the similarity of a `share` of its candidate pairs.

    It is the strictest of three: few variants, dense strangers and a long list each call for care.
    """
    strong = np.count_nonzero(similarity >= STRONG)
    by_variants = STRICTEST * np.exp(-LAXITY * max(strong / share - 4, 0) / (records + IMAGINED))
    cuts = np.arange(STRICTEST, LAXEST, -STEP)
    densities = np.array([np.count_nonzero(similarity >= cut) for cut in cuts]) / (1 - cuts)
    crowded = cuts[(densities > CROWDED * strong / (1 - STRONG)) & (cuts < STRONG)]
    by_length = 0.11 * np.log(max(records, 1) / IMAGINED)
    return float(np.clip(max(by_variants, crowded.max(initial=0), by_length), LAXEST, STRICTEST))


def cut_across(similarity: Floats, owners: Nodes, rows: int) -> float:
    """Return the cut for linking, from the similarity of the candidates that some of these `rows` own.

    A row's second best candidate shows how alike its best would be if its partner were absent. That gives
    the share of rows without a partner, and so the F1 to expect of each cut.
    """
    if not len(owners):
        return STRICTEST
    order = np.lexsort((-similarity, owners))
    ranked, starts = np.append(similarity[order], 0), np.flatnonzero(np.diff(owners[order], prepend=-1))
    best, second = ranked[starts], ranked[starts + 1] * (np.diff(starts, append=len(order)) > 1)
    best, second = (np.pad(part, (0, max(rows - len(part), 0))) for part in (best, second))
    null = second[best >= np.median(best)]
    low = max(np.median(null), FAINT)
    absent = min(1.0, (np.count_nonzero(best <= low) + 1) / (len(best) * np.mean(null <= low) + 1))
    cuts = np.arange(STRICTEST + STEP, LAXEST, -STEP)
    found = (best >= cuts[:, None]).mean(axis=1)
    right = found - absent * (null >= cuts[:, None]).mean(axis=1)
    f1 = 2 * right / (found + 1 - absent + 1e-9)
    cut = cuts[np.argmax(f1 >= f1.max() - TOLERANCE)]
    trust = len(best) / (len(best) + IMAGINED / 5)
    return float(trust * cut + (1 - trust) * 0.8)

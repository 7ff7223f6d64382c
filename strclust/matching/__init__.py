"""Record matching: candidates, comparison, the model, and clusters or links."""

from strclust.fields.inference.schema import Column
from strclust.matching.dedupe import Duplicates, ScoredPairs, find_duplicates
from strclust.matching.link import Links, find_links
from strclust.matching.scoring.explanation import Evidence, Explanation
from strclust.matching.settings import HOWS, Marks, Settings

__all__ = [
    "HOWS",
    "Column",
    "Duplicates",
    "Evidence",
    "Explanation",
    "Links",
    "Marks",
    "ScoredPairs",
    "Settings",
    "find_duplicates",
    "find_links",
]

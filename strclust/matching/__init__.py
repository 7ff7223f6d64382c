"""Record matching: candidates, comparison, the model, and clusters or links."""

from strclust.fields.inference.schema import RecognisedColumn
from strclust.matching.dedupe import Clusters, ScoredPairs, find_duplicates
from strclust.matching.link import Matches, find_links
from strclust.matching.scoring.explanation import Evidence, Explanation
from strclust.matching.settings import HOWS, Marks, Settings

__all__ = [
    "HOWS",
    "Clusters",
    "Evidence",
    "Explanation",
    "Marks",
    "Matches",
    "RecognisedColumn",
    "ScoredPairs",
    "Settings",
    "find_duplicates",
    "find_links",
]

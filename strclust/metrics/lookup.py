"""From whatever a user passes as `metric=` to a metric."""

from collections.abc import Callable
from dataclasses import replace

from strclust.errors import StrclustError, suggest
from strclust.metrics.base import Metric, Processor
from strclust.metrics.comparators import Phonix, Soundex
from strclust.metrics.edit import JaroWinkler, Levenshtein
from strclust.metrics.function import Function
from strclust.metrics.gotoh.metric import Gotoh
from strclust.metrics.monge_elkan.metric import MongeElkan
from strclust.metrics.sets import Dice, Jaccard

MetricLike = Metric | str | Callable[[str, str], float] | None

DEFAULT_METRIC = "monge-elkan"
METRICS: dict[str, Callable[[], Metric]] = {
    "levenshtein": Levenshtein,
    "gotoh": Gotoh,
    "monge-elkan": MongeElkan,
    "monge-elkan-levenshtein": lambda: MongeElkan(Levenshtein()),
    "jaro-winkler": JaroWinkler,
    "dice": Dice,
    "jaccard": Jaccard,
    "soundex": Soundex,
    "phonix": Phonix,
}


def as_metric(metric: MetricLike = None, processor: Processor | None = None) -> Metric:
    """Return the metric for a name, a function of two strings or a metric; None gives the default.

    A `processor` replaces the metric's own.

    >>> as_metric("levenshtein", processor=str.lower).similarity("ANN", "ann")
    1.0
    """
    found = _find(DEFAULT_METRIC if metric is None else metric)
    return replace(found, processor=processor) if processor else found


def _find(metric: object) -> Metric:
    if isinstance(metric, Metric):
        return metric
    if isinstance(metric, str):
        if (name := metric.lower().replace("_", "-")) not in METRICS:
            raise StrclustError(f'There is no metric "{metric}". {suggest(metric, METRICS)}')
        return METRICS[name]()
    if isinstance(metric, type) and issubclass(metric, Metric):
        raise StrclustError(f"{metric.__name__} is a class. Call it to get a metric: {metric.__name__}().")
    owner = getattr(metric, "__self__", None)
    if isinstance(owner, Metric) and metric in (owner.similarity, owner.distance):
        return owner
    if callable(metric):
        return Function(metric)
    raise StrclustError(f"A metric is a name, a Metric or a function of two strings, not {metric!r}.")

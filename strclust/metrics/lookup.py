"""From whatever a user passes as `metric=` to a metric."""

from collections.abc import Callable
from dataclasses import replace

from strclust.errors import StrclustError, suggest
from strclust.metrics.base import Metric, Processor
from strclust.metrics.function import Function

type MetricLike = Metric | str | Callable[[str, str], float] | None

DEFAULT_METRIC = "monge-elkan"
METRICS: dict[str, Callable[[], Metric]] = {}  # The package fills it, since some metrics look up others.


def as_metric(metric: MetricLike = None, processor: Processor | None = None) -> Metric:
    """Return the metric for a name, a function of two strings or a metric; None gives the default.

    A `processor` replaces the metric's own.

    >>> as_metric("levenshtein", processor=str.lower).similarity("ANN", "ann")
    1.0
    """
    found = _find(DEFAULT_METRIC if metric is None else metric)
    return found if processor is None else replace(found, processor=processor)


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

"""How a caller names a method."""

from collections.abc import Callable, Sequence

from strclust.errors import StrclustError, check_type, suggest

type Coefficients = Sequence[float] | Callable[[int, int, int], Sequence[float]]  # of Lance and Williams

PARTITIONS = ("kmeans", "kmedoids", "mixture", "density", "grid", "threshold")
HIERARCHIES = ("single", "complete", "average", "weighted", "centroid", "median", "ward", "diana")


def check_method(method: object, choices: tuple[str, ...]) -> None:
    """Raise unless `method` is among `choices`, pointing to the function that has it."""
    check_type("method", method, str, "a name")
    if method in choices:
        return
    for names, function in (
        (PARTITIONS, "partition"),
        (HIERARCHIES, "hierarchy"),
        (("tabu",), "tabu.cluster"),
    ):
        if method in names:
            raise StrclustError(f'The method "{method}" belongs to strclust.{function}. Call that instead.')
    raise StrclustError(f'There is no method "{method}". {suggest(str(method), choices)}')

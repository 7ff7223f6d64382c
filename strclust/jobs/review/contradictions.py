"""Find marks that cannot all be obeyed."""

from collections import defaultdict, deque
from collections.abc import Sequence


def contradiction(marked: Sequence[tuple[int, int, int, bool]], one_table: bool) -> list[int]:
    """Return the place of a no, then of the yeses that join its rows. A mark is (place, row, row, same).

    >>> contradiction([(0, 1, 2, True), (1, 1, 3, False), (2, 2, 3, True)], one_table=True)
    [1, 2, 0]
    """
    if not one_table:  # Links do not chain.
        yeses = {(a, b): place for place, a, b, same in marked if same}
        return next(
            ([place, yeses[a, b]] for place, a, b, same in marked if not same and (a, b) in yeses), []
        )
    joins = defaultdict(list)
    for place, a, b, same in marked:
        if same:
            joins[a].append((b, place))
            joins[b].append((a, place))

    def reach(start: int) -> dict[int, list[int]]:
        paths, pending = {start: list[int]()}, deque([start])
        while pending:
            row = pending.popleft()
            for other, place in joins.get(row, ()):
                if other not in paths:
                    paths[other] = [place, *paths[row]]
                    pending.append(other)
        return paths

    group: dict[int, int] = {}
    for row in joins:
        if row not in group:
            group |= dict.fromkeys(reach(row), row)
    for place, a, b, same in marked:
        if not same and group.get(a, a) == group.get(b, b):
            return [place, *reach(a)[b]]
    return []

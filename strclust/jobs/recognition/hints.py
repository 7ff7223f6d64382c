"""What the user said of the columns, which is all that recognition takes from the options."""

from collections.abc import Sequence
from dataclasses import dataclass

from strclust.errors import StrclustError
from strclust.jobs.choices import content_names, find_columns
from strclust.matching import Settings
from strclust.tables import Table


@dataclass(frozen=True)
class Hints:
    """`id` is the lasting key. A change in an `ignored` column leaves a row the same."""

    id: str | None = None
    ignored: Sequence[str] = ()

    @classmethod
    def of(cls, headers: Sequence[Table], settings: Settings, id: str | None) -> Hints:
        names = [name for header in headers for name in content_names(header)]
        if id is not None and (id := find_columns(headers, id)[0]) not in names:
            raise StrclustError(f'--id takes a column of your own that names each row, not "{id}".')
        ruled = (*settings.columns, *settings.within, *settings.distinct)
        left_out = [name for name in names if settings.columns or name in settings.ignore]
        return cls(id, [name for name in left_out if name not in ruled])

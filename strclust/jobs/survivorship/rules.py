"""What the user said about merging: `--prefer`, `--combine` and `--id`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from strclust.engine.listing import Listing
from strclust.errors import StrclustError
from strclust.jobs.choices import Kinds, Names, listed, split_assignment
from strclust.jobs.survivorship.combining import Combination, read_combination
from strclust.jobs.survivorship.preferring import Preference, read_preference


@dataclass(frozen=True)
class Survivorship:
    preferences: Sequence[Preference] = ()  # each settles the ties of the one before
    combinations: Mapping[str, Combination] = field(default_factory=dict)
    id: str | None = None

    @classmethod
    def read(cls, listing: Listing, prefer: Names, combine: Kinds, id: str | None) -> Survivorship:
        """Check the options against the list, before the long work."""
        combinations: dict[str, Combination] = {}
        for given, rule in (
            combine.items() if isinstance(combine, Mapping) else map(_assignment, listed(combine))
        ):
            name = listing.layout.empty.find(given)
            combination = read_combination(name, str(rule), listing)
            if combinations.setdefault(name, combination) != combination:
                raise StrclustError(f'--combine gives column "{name}" two rules. Keep one.')
        if id in combinations:
            raise StrclustError(
                f'A merged row keeps the "{id}" of its survivor, so --combine cannot change it.'
            )
        return cls([read_preference(text, listing) for text in listed(prefer)], combinations, id)


def _assignment(text: str) -> tuple[str, str]:
    name, rule = split_assignment(text)
    if rule is None:
        raise StrclustError('--combine takes a column and its rule, such as --combine "Total gifts=sum".')
    return name, rule

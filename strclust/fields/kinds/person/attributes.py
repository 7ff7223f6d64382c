"""What two names may agree on, and how often each outcome is expected before any data is seen."""

from dataclasses import replace

from strclust.fields.field import (
    FIRM,
    FIXED,
    Attribute,
    Level,
)
from strclust.fields.kinds.person.levels import (
    BY_FAMILY,
)

ATTRIBUTES = (
    Attribute(
        "given name",
        (
            Level("equal", 0.75, 5e-3, by_value=True),
            Level("one slip", 0.08, 1e-3, by_value=True),
            Level("nickname", 0.08, 2e-3, by_value=True),
            Level("in another place", 0.03, 5e-3, by_value=True),
            Level("similar", 0.025, 5e-3, by_value=True),
            Level("same initial", 0.05, 0.003, companions=0.016),
            Level("a like but different name", 0.005, 0.015, companions=0.01),
            Level("different", 0.003, 0.9),
            Level("equal initials", 0.02, 0.0015),
        ),
        companions=0.006,
        namesakes=1.0,
        firmness=FIRM,
        commonest=0.05,
    ),
    Attribute(
        "family name",
        (
            Level("equal", 0.83, 1e-3, by_value=True),
            Level("one slip", 0.09, 3e-4, by_value=True),
            Level("part of the other", 0.015, 5e-4, by_value=True),
            Level("in another place", 0.015, 1e-3, by_value=True),
            Level("similar", 0.025, 2e-3, by_value=True),
            Level("same initial", 0.005, 0.003),
            Level("a like but different name", 0.003, 0.005),
            Level("different", 0.02, 0.99, measured=False),
            Level("different, like the given name", 2e-4, 0.99),
        ),
        companions=0.7,
        namesakes=1.0,
        commonest=0.05,
    ),
    Attribute(
        "middle name",
        (
            Level("agrees", 0.96, 0.08),
            Level("another initial", 0.008, 0.9, measured=False),
            Level("different", 0.0005, 0.9, measured=False),
        ),
        companions=0.2,
    ),
    Attribute("generation", (Level("equal", 1.0, 0.5), Level("different", 1e-6, 0.5)), firmness=FIXED),
    Attribute(
        "form of address", (Level("equal", 0.999, 0.5), Level("different", 0.001, 0.5)), firmness=FIXED
    ),
    Attribute(
        "second family name",
        (
            Level("equal", 0.88, 5e-3, by_value=True),
            Level("similar", 0.08, 0.02),
            Level("different", 0.04, 0.97, measured=False),
        ),
        companions=0.6,
        namesakes=0.3,
        commonest=0.05,
    ),
    Attribute(
        "person, couple or firm", (Level("equal", 1.0, 0.5), Level("different", 1e-7, 0.5)), firmness=FIXED
    ),
    Attribute(
        "firm's name",
        (
            Level("equal", 0.85, 1e-5, by_value=True, companions=1e-4),
            Level("nearly equal", 0.12, 2e-5, by_value=True, companions=1e-3),
            Level("part of the other", 0.03, 2e-4, by_value=True, companions=0.01),
            Level("different", 1e-4, 1.0, measured=False),
        ),
        namesakes=1.0,
        firmness=FIRM,
        commonest=0.05,
    ),
)

# At home, one given name under two surnames is most likely a marriage; at work, two colleagues.
NEW_SURNAME_AT_WORK = 0.001
_SURNAMES_AT_WORK = tuple(
    level._replace(match=NEW_SURNAME_AT_WORK) if level.name == "different" else level
    for level in ATTRIBUTES[BY_FAMILY].levels
)
OF_STAFF = tuple(
    replace(attribute, levels=_SURNAMES_AT_WORK) if row == BY_FAMILY else attribute
    for row, attribute in enumerate(ATTRIBUTES)
)

"""Dates in any spelling, in one column or split over three."""

from strclust.fields.kinds.dates.field import PARTS, Date
from strclust.fields.kinds.dates.reading import is_date, may_be_date, parse_dates

__all__ = ["PARTS", "Date", "is_date", "may_be_date", "parse_dates"]

"""What a column holds, and how each kind of field is cleaned and compared."""

from strclust.fields.inference.kinds import KINDS

__all__ = ["KINDS"]

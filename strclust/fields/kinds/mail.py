"""Mail addresses, graded by how much of the mailbox agrees."""

from typing import Any

import polars as pl

from strclust.arrays.hashing import Ids
from strclust.fields.field import Attribute, Level, SourceColumn
from strclust.fields.kinds.codes import COMMONEST
from strclust.fields.kinds.contacts import Contact
from strclust.fields.tokens.rewriting import blank, in_steps, replaced, rewritten
from strclust.fields.tokens.splitting import Bytes, Splitter
from strclust.fields.tokens.transliteration import to_ascii
from strclust.fields.tokens.vocabulary import Vocabulary, Words
from strclust.fields.tokens.word_similarity import is_slip, shared_end, shared_start
from strclust.runtime.jit import kernel, subkernel

SLIP, SAME_MAILBOX, ALIKE, DIFFERENT = range(2, 6)
MOST_OTHER_WORDS = 5  # beside the address, in a cell that is no note
_AT = ord("@")
_ADDRESS = r"[\w.+'%-]+@[\w.-]+"
_NO_MAILBOX = (
    "no|none|no[-_.]?(?:e?[-_.]?mail|reply)|na|null|unknown|test|dummy|x+|sincorreo|keine|aucun|sememail"
    "|naotem|notiene|geen|brak|nessuna"
)
DUMMY_MAIL = rf"(?i-u)^ *(?:{_NO_MAILBOX})@"
_NO_ADDRESS = rf"{DUMMY_MAIL}|^[0-9 ()+./-]+$"
_MORE_THAN_AN_ADDRESS = r"[\s<(\[{:;,+|]|@.*/"
_UNWRAPPING = (
    (r"(?i) *[(\[{]at[)\]}] *", "@"),
    (r"(?i) *[(\[{]dot[)\]}] *", "."),
    (r"(?i)mailto:|smtp:|\([^@()]*\)", " "),
    (r"\+[^@\s]*@", "@"),
)


@subkernel
def _level(a: Any, b: Any, text: Bytes) -> int:
    start = shared_start(a, b, text)
    mailbox = 0
    while mailbox < a.length and text[a.start + mailbox] != _AT:
        mailbox += 1
    if is_slip(a, b, text):
        # jsmith@ and msmith@ are two people at one firm.
        return ALIKE if start == 0 and a.length == b.length else SLIP
    if start > mailbox:
        return SAME_MAILBOX
    unshared = max(a.length, b.length) - start - shared_end(a, b, text)
    return ALIKE if unshared <= 3 and start >= 3 else DIFFERENT


@kernel
def _grade(lefts: Ids, rights: Ids, words: Words, text: Bytes, levels: Bytes) -> None:
    for pair in range(len(lefts)):
        levels[pair] = _level(words[lefts[pair]], words[rights[pair]], text)


def _addresses(cells: pl.Series) -> pl.Series:
    """Return the addresses in each cell, parted by semicolons, without the names and notes around them."""
    cells = replaced(cells, _UNWRAPPING)
    # Elsewhere a space or a comma is more likely a slip in one address than the end of it.
    return rewritten(cells, "[<(\\[:]|@(?s:.*)@", lambda some: some.str.extract_all(_ADDRESS).list.join(";"))


def is_mail(cells: pl.Series) -> pl.Series:
    """Say which cells hold mail addresses, and little else.

    >>> is_mail(pl.Series(["Lee, Ann <ann@post.example>", "a@x.example; b@x.example", "@ann"])).to_list()
    [True, True, False]
    """
    others = cells.str.replace_all(_ADDRESS, "").str.count_matches(r"\w+")
    return (cells.str.contains(rf"{_ADDRESS}\.\w") & (others <= MOST_OTHER_WORDS)).fill_null(False)


class Mail(Contact):
    shortest = 5
    nearly_unique = True

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        levels = (
            Level("equal", 0.74, 1e-5, by_value=True),
            # Mailboxes are made from names, so like ones say little beside like names.
            Level("one slip", 0.03, 4e-3, measured=False),
            Level("same mailbox at another host", 0.02, 4e-3, measured=False),
            Level("alike", 0.01, 4e-3, measured=False),
            Level("different", 0.2, 0.998),
        )
        return (Attribute(self.name, levels, companions=0.1, commonest=COMMONEST, gathers=True),)

    def clean(self, cells: pl.Series, source: SourceColumn) -> pl.Series:
        return in_steps(to_ascii(cells), (_MORE_THAN_AN_ADDRESS, _addresses), (_NO_ADDRESS, blank))

    def strays(self, cells: pl.Series) -> pl.Series:
        return cells.str.contains("@", literal=True)

    def splitter(self) -> Splitter:
        return Splitter(kept=Splitter.kept + "@", breaks=";")

    def grade(self, left: Ids, right: Ids, vocabulary: Vocabulary, levels: Bytes) -> None:
        _grade(left, right, vocabulary.words, vocabulary.text, levels)

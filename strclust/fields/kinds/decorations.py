"""What typesetters, shops, banks and maps wrap around a name or a title, and that is no part of it."""

import polars as pl

from strclust.fields.kinds.legal_forms import trading_pattern, with_trading_name, without_legal_forms
from strclust.fields.kinds.measures import in_base_units, size_pattern
from strclust.fields.tokens.rewriting import by_rules, in_steps

_MARKUP = (
    (r"\\(ss|ae|oe|[oOlLij]|AE|OE)\b ?", "${1}"),
    (r"\\(?:aa|AA)\b ?", "a"),
    (r"""\\(?:["'^`~=.]|[a-zA-Z]+\{|[cvuHkr] |(?:em|it|bf|sc) )|[{}]""", ""),
    (r"(?i)</?(?:i|b|u|em|strong|su[bp]|scp|span|italic)(?: [^<>]*)?>", ""),
)
# A live take or a remix is another recording, so those tags stay.
_RELEASE = r"re-?master(?:ed|ise|izado)?|explicit|bonus track|(?:album|lp) version|(?:deluxe|expanded) \w+"
_GUEST = r"(?:feat\.?|featuring|ft\.) "
_HOST = r"(?:located )?(?:inside|within)|located (?:in|at)"
_TAGS = (
    (rf"(?i) *[(\[](?:(?:[^()\[\]]*? )?(?:{_RELEASE})\b|{_GUEST}|(?:{_HOST}) )[^()\[\]]*[)\]]", ""),
    (rf"(?i) [-–] (?:(?:\S+ ){{0,2}}(?:{_RELEASE})\b|(?:{_HOST}) ).*$| (?:feat\.?|featuring) .*$", ""),
)
_PROCESSORS = r"(?:sq|tst|sp|pp|paypal|iz|izettle|zettle_?|sumup|crv|stripe|gpay|ztl|py) ?\* ?"
_PAYMENT = (
    r"(?:pos|card|checkcard|chkcard|debit|purchase|visa|ach|dd|direct debit|contactless|payment|recurring"
    r"|authorized|sepa|lastschrift|kartenzahlung|cb|prlv|paiement|carte|compra|pago)"
)
_STAMP = r"[x*#]*[0-9][0-9/.:-]{3,}"
# One such word could start a name, so a bank's line shows itself by two of them or by a number.
_BANK_LINE = rf"(?i)^(?:{_PROCESSORS}|{_PAYMENT} +(?:{_PAYMENT}|{_STAMP}) )"
_BANK_WRAPPING = (
    (rf"(?i)^(?:(?:{_PAYMENT}|{_STAMP}|to|on|at) +)*(?:{_PROCESSORS})?", ""),
    (rf"(?i) (?:(?:ref|txn|auth|conf|trace|id|card|on)[ #:.]*[a-z]*{_STAMP}\w*|{_STAMP}\b)", ""),
)
_MAY_BE_TAGGED = r"[(\[]| [-–] |(?i-u:feat)"


def undecorated(cells: pl.Series) -> pl.Series:
    r"""Return texts without markup, tags, references and legal forms, and with their sizes in base units.

    A name that a firm trades under follows its own in brackets.

    >>> cells = ["Fj{\\o}rd", "Tin Roof - 2011 Remaster", "CARD 4471 OXBOW REF 8803", "Ames LLC dba Udon"]
    >>> undecorated(pl.Series(cells)).to_list()
    ['Fjord', 'Tin Roof', 'OXBOW', 'Ames (Udon)']
    """
    cells = in_steps(
        cells,
        (r"[\\{<]", by_rules(_MARKUP)),
        (_MAY_BE_TAGGED, by_rules(_TAGS)),
        (_BANK_LINE, by_rules(_BANK_WRAPPING)),
        (size_pattern(), in_base_units),
        (trading_pattern(), with_trading_name),
    )
    return without_legal_forms(cells)

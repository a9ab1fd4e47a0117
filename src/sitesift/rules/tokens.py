"""Split a rule into words, signs and quoted texts."""

import re
from typing import NamedTuple

from sitesift.errors import InputError

# Each opening mark, with those that may close it. Phones and word processors curl quotes as they please.
_QUOTES = {'"': '"', "'": "'", "“": '”“"', "”": '”"', "„": '“”"', "‘": "’'", "’": "’", "«": "»", "»": "«"}
_BARE = re.compile(
    r"""[<>=!]=|=[<>]|<>|&&|\|\||[()<>=≤≥≠]|(?:[^\s()<>=≤≥≠!&|"“”„«»]|!(?!=)|&(?!&)|\|(?!\|))+"""
)


class RuleToken(NamedTuple):
    text: str
    quoted: bool = False

    @property
    def word(self) -> str:
        """What it means to the grammar: nothing, if it is quoted."""
        return "" if self.quoted else self.text.lower()


def quote(text: str) -> str:
    """`text` as a rule spells it. Backslashes are plain characters, and a quote is doubled."""
    return '"' + text.replace('"', '""') + '"'


def tokenize(rule: str) -> list[RuleToken]:
    tokens = []
    rest = rule
    while rest := rest.lstrip():
        if closing := _QUOTES.get(rest[0]):
            # A quote that a letter follows is an apostrophe, as in 'it's here'.
            apostrophe = rf"|[{closing}](?=\w)" if "'" in closing or "’" in closing else ""
            found = re.match(rf".((?:[^{closing}]|{closing[0] * 2}{apostrophe})*+)[{closing}]", rest)
            if not found:
                raise InputError(f"the quote {rest[0]} is never closed")
            tokens.append(RuleToken(found[1].replace(closing[0] * 2, closing[0]), quoted=True))
        else:
            found = _BARE.match(rest)
            assert found, "whatever opens no quote is a sign or starts a word"
            tokens.append(RuleToken(found[0]))
        rest = rest[found.end() :]
    return tokens

"""The one spelling in which an item's or an account's code is stored and looked up."""

import re
from unicodedata import normalize

_ODD_SPACES = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_UNSEEN = " \xad\u200b\u200e\u200f\u2060\ufeff"


def tidy(code: str) -> str:
    """Equal for codes that look the same. One of which nothing would be left stays as it is."""
    plain = code if code.isascii() else normalize("NFC", _ODD_SPACES.sub(" ", code))
    return plain.strip(_UNSEEN) or code

"""The number formats that change what a workbook's cell means, which its parser leaves out.

A cell that shows 20% holds 0.2, and one that shows 000-0042 or SO-42 may hold 42.
"""

import operator
import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from domain.exchange.imports.values.cells import normalized

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]|General|.', re.IGNORECASE | re.DOTALL)
_CONDITION = re.compile(r"\[([<>=]+)(-?\d+(?:\.\d+)?)]")
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_PLACES = ("0", "#", "?")
# These belong to amounts, exponents, dates and texts.
_OF_NO_CODE = frozenset(".,@EeYyMmDdHhSs")


class Percentage:
    pass


class _Section(NamedTuple):
    condition: tuple[str, float] | None
    template: str  # has a field for each place
    zeros: int  # how many places always show a digit
    places: int

    def spell(self, number: int) -> str:
        """The first place takes all the digits that the others leave."""
        digits = str(number).zfill(self.zeros)
        extra = len(digits) - self.places
        if extra < 0:
            return self.template.format(*[""] * -extra, *digits).strip()
        return self.template.format(digits[: extra + 1], *digits[extra + 1 :]).strip()


@dataclass(frozen=True, slots=True)
class CodeFormat:
    """Shows a whole number with leading zeros, or with text around or between its digits."""

    sections: tuple[_Section, ...]

    def spell(self, number: int) -> str:
        for section in self.sections:
            if not section.condition or _COMPARISONS[section.condition[0]](number, section.condition[1]):
                return section.spell(number)
        return str(number)


Format = Percentage | CodeFormat
PERCENTAGE = Percentage()


@lru_cache(maxsize=1_024)
def telling_format(code: str) -> Format | None:
    """None if a cell in this format means just the number that it holds."""
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(normalized(code)):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append("0" if token.lower() == "general" else token)
    if "%" in parts[0]:
        return PERCENTAGE
    sections = []
    for tokens in parts:
        is_fraction = "/" in tokens and "?" in tokens
        if is_fraction or not _OF_NO_CODE.isdisjoint(tokens) or set(_PLACES).isdisjoint(tokens):
            return None
        sections.append(_section(tokens))
        if not sections[-1].condition:
            break  # the rest are for negative numbers, zero and text
    is_telling = any(each.spell(1) != "1" for each in sections)
    return CodeFormat(tuple(sections)) if is_telling else None


def _section(tokens: list[str]) -> _Section:
    condition, template, places = None, "", ""
    for token in tokens:
        if token in _PLACES:
            template, places = template + "{}", places + token
        elif (found := _CONDITION.fullmatch(token)) and found[1] in _COMPARISONS:
            condition = found[1], float(found[2])
        elif token[0] not in "[_*":  # colours, locales and padding
            text = token[1:-1] if token[0] == '"' else token[-1]
            template += text.replace("{", "{{").replace("}", "}}")
    return _Section(condition, template, len(places.lstrip("#?")), len(places))

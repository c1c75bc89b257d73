"""Spells out the characters that no font can draw, so that none is lost."""

import unicodedata
from typing import Any

from domain.printing.engine import can_draw
from domain.printing.sheets import Sheet

_NOTICE = "[U+…] gives the Unicode number of a character that no installed font can print."


def legible(sheet: Sheet) -> Sheet:
    """The sheet with "[U+6F22]" for each such character, and a notice if there is one."""
    missing: set[str] = set()

    def spell(cluster: str) -> str:
        if cluster == "\n" or can_draw(cluster):
            return cluster
        missing.add(cluster)
        base, rest = cluster[0], cluster[1:]
        return (base if can_draw(base) else _code_point(base)) + "".join(map(_code_point, rest))

    def visit(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: visit(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [visit(inner) for inner in value]
        if isinstance(value, str) and not (value.isascii() and value.isprintable()):
            text = "\n".join(value.replace("\t", " ").splitlines())
            return "".join(map(spell, _clusters(text)))
        return value

    spelled: Sheet = visit(sheet)
    return spelled | {"notice": _NOTICE if missing else None}


def _clusters(text: str) -> list[str]:
    """Each character with its accents and joiners, because one font must draw them together."""
    clusters: list[str] = []
    for character in text:
        if clusters and unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf"):
            clusters[-1] += character
        else:
            clusters.append(character)
    return clusters


def _code_point(character: str) -> str:
    return f"[U+{ord(character):04X}]"

"""Spells out the characters that no font can draw, so that none is lost."""

import re
import unicodedata
from typing import Any

from domain.printing.engine import can_draw
from domain.printing.sheets import Sheet

# Anything but line feeds and the Latin text that the bundled font is sure to have.
_UNCERTAIN = re.compile(r"[^\n -~¡-¬®-ž’−–€]")
_NOTICE = "[U+…] gives the Unicode number of a character that no installed font can print."


def legible(sheet: Sheet) -> Sheet:
    """The sheet with "[U+6F22]" for each such character, and a notice if there is one."""
    anything_spelled = False

    def visit(value: Any) -> Any:
        nonlocal anything_spelled
        if isinstance(value, dict):
            return {key: visit(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [visit(inner) for inner in value]
        if isinstance(value, str) and _UNCERTAIN.search(value):
            text = "\n".join(value.replace("\t", " ").splitlines())
            shown = _drawable(text)
            anything_spelled |= shown != text
            return shown
        return value

    spelled: Sheet = visit(sheet)
    return spelled | {"notice": _NOTICE if anything_spelled else None}


def _drawable(text: str) -> str:
    shown = "".join(map(_drawable_cluster, _clusters(text)))
    if can_draw(shown):
        return shown
    # The choice of font depends on a character's neighbours, so a rare mixture fails as a whole.
    return _UNCERTAIN.sub(lambda match: _code_point(match[0]), shown)


def _drawable_cluster(cluster: str) -> str:
    base, marks = cluster[0], cluster[1:]
    if not can_draw(base):
        return "".join(map(_code_point, cluster))
    # An accent on a space loses its font when the line breaks there.
    stray = base.isspace() and any(unicodedata.category(mark) != "Cf" for mark in marks)
    return cluster if can_draw(cluster) and not stray else base + "".join(map(_code_point, marks))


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

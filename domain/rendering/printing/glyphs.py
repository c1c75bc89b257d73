"""Makes sure that every character is drawn, and that right-to-left text runs the right way."""

import re
import unicodedata
from collections.abc import Iterable
from string import digits
from typing import Any

from domain.rendering.printing.engine import can_draw
from domain.rendering.printing.failure import PrintFailed
from domain.rendering.printing.wording.language import language_of
from domain.rendering.printing.wording.sheets import Sheet

# Anything but line feeds and the Latin text that the bundled font is sure to have.
_UNCERTAIN = re.compile(r"[^\n -~\xa0-¬®-ž’−–€\u202f⁴⁵]")
_NOTICE = "[U+…] gives the Unicode number of a symbol that no installed font can print."
_RIGHT_TO_LEFT_ISOLATE, _END_OF_ISOLATE = "\u2067", "\u2069"
_EAST_ASIAN = {"Cjk", "Hangul", "Hiragana", "Katakana", "Bopomofo", "Halfwidth", "Fullwidth", "Ideographic"}


def legible(sheet: Sheet) -> Sheet:
    """Refuses letters that no font has. A mere symbol is spelled out, as "[U+1F9FE]", under a notice."""
    anything_spelled = False
    missing: list[str] = []

    def visit(value: Any) -> Any:
        nonlocal anything_spelled
        if isinstance(value, dict):
            return {key: visit(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return [visit(inner) for inner in value]
        if isinstance(value, str) and _UNCERTAIN.search(value):
            text = "\n".join(value.replace("\t", " ").splitlines())
            shown = _drawable(text)
            if shown != text:
                anything_spelled = True
                missing.extend(letter for letter in text if letter.isalpha() and not can_draw(letter))
            return "\n".join(map(_directed, shown.split("\n")))
        return value

    spelled: Sheet = visit(sheet)
    if missing:
        raise PrintFailed(_fonts_to_install(sheet["number"], missing))
    return spelled | {"notice": language_of(sheet["language"]).say(_NOTICE) if anything_spelled else None}


def is_latin(sheet: Sheet) -> bool:
    return not _UNCERTAIN.search(_words(sheet))


def specimen_of(sheets: Iterable[Sheet]) -> str:
    """Each character that they show, in either case, in an order that tells nothing of their words."""
    used = "".join(set("".join(map(_words, sheets))))
    return " ".join(sorted(set(used + used.upper() + digits + "·") - {"\n"}))


def _words(value: Any) -> str:
    if isinstance(value, str):
        return value
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return "".join(map(_words, inner))


def _fonts_to_install(number: str, letters: list[str]) -> str:
    scripts = {}
    for letter in letters:
        script = unicodedata.name(letter, "Unknown").replace("-", " ").split()[0].title()
        if script in _EAST_ASIAN:
            scripts["Noto Sans CJK (the package fonts-noto-cjk)"] = letter
        else:
            scripts[f"a Noto font for {script} (the package fonts-noto-core)"] = letter
    wanted = ", and ".join(f"{font} for {letter}" for font, letter in scripts.items())
    return f"{number} has letters that no installed font can draw. On the server, install {wanted}."


def _directed(line: str) -> str:
    """A line runs the way of its first letter. typst would go by the page's language."""
    directions = (way for way in map(unicodedata.bidirectional, line) if way in ("L", "R", "AL"))
    return line if next(directions, "L") == "L" else _RIGHT_TO_LEFT_ISOLATE + line + _END_OF_ISOLATE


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

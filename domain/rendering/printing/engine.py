"""The calls to typst."""

import base64
import json
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import typst

TEMPLATE = Path(__file__).parent / "template/report.typ"

# A file, since typst numbers each source that is given as bytes, and runs out at 65,535.
_PROBE = TEMPLATE.with_name("probe.typ")


def typeset(sheets: list[dict[str, Any]], specimen: str = "") -> bytes:
    """A PDF/A-3b. A specimen is shown in each weight, on pages of its own before the sheets."""
    _forget_layouts()
    return _compile(TEMPLATE, inputs(sheets, specimen))


def last_pages(sheet: dict[str, Any]) -> list[int]:
    """The page on which each row ends, and then the page on which the sheet does."""
    _forget_layouts()
    given = inputs([sheet | {"surveyed": True}])
    found = typst.query(TEMPLATE, "<last-pages>", "value", one=True, font_paths=_fonts(), sys_inputs=given)
    pages: list[int] = json.loads(found)
    return pages


def can_draw(text: str) -> bool:
    if not _draws(text):
        _forget_fonts_once()
    return _draws(text)


def expect_new_fonts() -> None:
    """The next text that cannot be drawn makes typst look for fonts that were installed meanwhile."""
    _forget_fonts_once.cache_clear()


def forget_fonts() -> None:
    for known in (_fonts, _compiler, _draws):
        known.cache_clear()


_forget_fonts_once = cache(forget_fonts)


@lru_cache(maxsize=8_192)
def _draws(text: str) -> bool:
    try:
        _compile(_PROBE, {"text": text})
    except BaseException as error:
        # Some runs of accents make typst panic. That is no Exception, and its class cannot be imported.
        if isinstance(error, typst.TypstError) or type(error).__name__ == "PanicException":
            return False
        raise
    return True


def inputs(sheets: list[dict[str, Any]], specimen: str = "") -> dict[str, str]:
    """What the template takes. Each logo is passed once, and the sheets name it by its position."""
    logos = list(dict.fromkeys(sheet["logo"] for sheet in sheets if sheet["logo"]))
    named = [sheet | {"logo": sheet["logo"] and logos.index(sheet["logo"])} for sheet in sheets]
    return {"sheets": json.dumps(named), "logos": json.dumps(list(map(_as_svg, logos))), "specimen": specimen}


def _as_svg(png: bytes) -> str:
    """typst takes only text as input. This also fits the logo into the top right corner of its place."""
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 20">'
        '<image width="60" height="20" preserveAspectRatio="xMaxYMin" '
        f'href="data:image/png;base64,{base64.b64encode(png).decode()}"/></svg>'
    )


def _compile(source: Path, given: dict[str, str]) -> bytes:
    # Under PDF/A a missing glyph is an error; otherwise typst says nothing of it.
    pdf = _compiler(source).compile(sys_inputs=given, pdf_standards=["a-3b"], pdf_tags=False)
    assert isinstance(pdf, bytes)
    return pdf


def _forget_layouts() -> None:
    """typst keeps what it laid out, about 25 MB a piece, until ten more runs have not used it."""
    for _ in range(10):
        _compiler(_PROBE).compile(sys_inputs={"text": ""}, format="svg")


@cache
def _compiler(source: Path) -> typst.Compiler:
    return typst.Compiler(source, font_paths=_fonts())


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=True, include_embedded_fonts=True)

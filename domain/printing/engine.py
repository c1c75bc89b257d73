"""The calls to typst."""

import base64
import json
from functools import cache
from pathlib import Path
from typing import Any

import typst

_TEMPLATE = Path(__file__).with_name("report.typ")


def typeset(sheets: list[dict[str, Any]]) -> bytes:
    """A PDF/A-3b."""
    return _compile(_TEMPLATE, _inputs(sheets))


def last_pages(sheet: dict[str, Any]) -> list[int]:
    """The page on which each row ends, and then the page on which the sheet does."""
    forget_layouts()
    inputs = _inputs([sheet | {"surveyed": True}])
    found = typst.query(_TEMPLATE, "<last-pages>", "value", one=True, font_paths=_fonts(), sys_inputs=inputs)
    pages: list[int] = json.loads(found)
    return pages


@cache
def can_draw(text: str) -> bool:
    try:
        _compile(b"#sys.inputs.text", {"text": text})
    except BaseException as error:
        # Some runs of accents make typst panic. That is no Exception, and its class cannot be imported.
        if isinstance(error, typst.TypstError) or type(error).__name__ == "PanicException":
            return False
        raise
    return True


def _inputs(sheets: list[dict[str, Any]]) -> dict[str, str]:
    """Each logo is passed once, and the sheets name it by its position."""
    logos = list(dict.fromkeys(sheet["logo"] for sheet in sheets if sheet["logo"]))
    named = [sheet | {"logo": sheet["logo"] and logos.index(sheet["logo"])} for sheet in sheets]
    return {"sheets": json.dumps(named), "logos": json.dumps(list(map(_as_svg, logos)))}


def _as_svg(png: bytes) -> str:
    """typst takes only text as input. This also fits the logo into the top right corner of its place."""
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 60 20">'
        '<image width="60" height="20" preserveAspectRatio="xMaxYMin" '
        f'href="data:image/png;base64,{base64.b64encode(png).decode()}"/></svg>'
    )


def _compile(source: Path | bytes, inputs: dict[str, str]) -> bytes:
    # Under PDF/A a missing glyph is an error; otherwise typst says nothing of it.
    pdf: bytes = typst.compile(  # type: ignore[type-var]
        source, font_paths=_fonts(), sys_inputs=inputs, pdf_standards=["a-3b"], pdf_tags=False
    )
    return pdf


def forget_layouts() -> None:
    """typst keeps what it laid out, about 100 MB a piece, until ten more runs have not used it."""
    for _ in range(10):
        typst.compile(b"", font_paths=_fonts(), format="svg")


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=True, include_embedded_fonts=True)

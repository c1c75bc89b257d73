"""Which layout a file is read with."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path

from domain.checks import quoted
from domain.imports.errors import FileRefusal
from domain.imports.fields import Subject, folded
from domain.imports.layouts.built_in import SHOPS
from domain.imports.layouts.layout import NO_LAYOUT, Chosen, SavedLayout, Setup
from domain.imports.options import ImportOptions
from domain.imports.tables.table import Table, open_table


@contextmanager
def open_with_layout(
    path: Path, subject: Subject, options: ImportOptions, setup: Setup
) -> Iterator[tuple[Table, Chosen]]:
    saved = [layout for layout in setup.layouts if layout.subject is subject]
    shops = SHOPS if subject is Subject.DOCUMENTS else ()
    own = next((each for each in saved if folded(each.name) == folded(options.layout or "")), None)
    if own:
        options = _over(own, options)
    elif options.layout:
        _check_known(options.layout, names_of(subject, setup))
    with open_table(path, subject, options) as table:
        # A caller who names columns has a reading of their own, which a colleague's must not change.
        if not (own or options.layout or options.columns) and (own := _fitting(saved, table.headers)):
            options = _over(own, options)
        if options.layout:
            shop = next((each for each in shops if folded(each.name) == folded(options.layout)), None)
        else:
            shop = next((each for each in shops if each.fits(table.headers)), None)
        yield table, Chosen(own.name if own else shop.name if shop else None, options, shop)


def names_of(subject: Subject, setup: Setup) -> list[str]:
    shops = [shop.name for shop in SHOPS if subject is Subject.DOCUMENTS]
    return [*(layout.name for layout in setup.layouts if layout.subject is subject), *shops, NO_LAYOUT]


def _check_known(name: str, names: list[str]) -> None:
    if folded(name) not in map(folded, names):
        raise FileRefusal(f"There is no layout {quoted(name)}.", option="layout", choices=names)


def _fitting(saved: Sequence[SavedLayout], headers: Sequence[str]) -> SavedLayout | None:
    fitting = [each for each in saved if each.fits(headers)]
    if len(fitting) > 1:
        names = [*(each.name for each in fitting), NO_LAYOUT]
        raise FileRefusal("More than one saved layout has these headers.", option="layout", choices=names)
    return fitting[0] if fitting else None


def _over(saved: SavedLayout, given: ImportOptions) -> ImportOptions:
    merged = {}
    for option in fields(ImportOptions):
        below, above = getattr(saved.options, option.name), getattr(given, option.name)
        if isinstance(below, dict):
            kept = {key: value for key, value in below.items() if folded(key) not in map(folded, above)}
            merged[option.name] = kept | dict(above)
        else:
            merged[option.name] = above or below
    return replace(ImportOptions(**merged), layout=saved.options.layout)  # type: ignore[arg-type]

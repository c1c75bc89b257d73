"""Which layout a file is read with."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path

from domain.basics import checks
from domain.basics.checks import quoted
from domain.exchange.imports.errors import FileRefusal
from domain.exchange.imports.fields import Subject, folded
from domain.exchange.imports.layouts import belonging
from domain.exchange.imports.layouts.built_in import SHOPS
from domain.exchange.imports.layouts.layout import NO_LAYOUT, Chosen, SavedLayout, Setup
from domain.exchange.imports.options import ImportOptions
from domain.exchange.imports.tables.table import Table, open_table

PREFIX_LENGTH = 20


@contextmanager
def open_with_layout(
    path: Path, subject: Subject, options: ImportOptions, setup: Setup
) -> Iterator[tuple[Table, Chosen]]:
    options = _with_checked_prefix(options, subject)
    saved = [layout for layout in setup.layouts if layout.subject is subject]
    shops = SHOPS if subject is Subject.DOCUMENTS else ()
    own = next((each for each in saved if folded(each.name) == folded(options.layout or "")), None)
    if own:
        options = _over(own, options, setup)
    elif options.layout:
        _check_known(options.layout, names_of(subject, setup))
    with open_table(path, subject, options) as table:
        shop = next((each for each in shops if each.fits(table.headers)), None)
        if not (own or options.layout):
            fitting = [each for each in saved if each.fits(table.headers)]
            if own := _meant(fitting, options, setup, otherwise=shop.name if shop else NO_LAYOUT):
                options = _over(own, options, setup)
        if options.layout:
            shop = next((each for each in shops if folded(each.name) == folded(options.layout)), None)
        answers = next((each for each in saved if shop and each.name == shop.name), None)
        if answers:
            options = replace(options, payments=_merged(answers.options.payments, options.payments))
        yield table, Chosen(own.name if own else shop.name if shop else None, options, shop, own or answers)


def names_of(subject: Subject, setup: Setup) -> list[str]:
    shops = [shop.name for shop in SHOPS if subject is Subject.DOCUMENTS]
    own = [layout.name for layout in setup.layouts if layout.subject is subject and layout.name not in shops]
    return [*own, *shops, NO_LAYOUT]


def _check_known(name: str, names: list[str]) -> None:
    if folded(name) not in map(folded, names):
        raise FileRefusal(f"There is no layout {quoted(name)}.", option="layout", choices=names)


def _with_checked_prefix(options: ImportOptions, subject: Subject) -> ImportOptions:
    if options.number_prefix is None:
        return options
    if prefix := options.number_prefix.strip():
        checks.code(prefix, "numberPrefix", longest=PREFIX_LENGTH)
        if subject not in (Subject.DOCUMENTS, Subject.CONFIRMATIONS):
            raise FileRefusal("Only documents have numbers, so only they take a number prefix.")
    return replace(options, number_prefix=prefix)


def _meant(
    fitting: Sequence[SavedLayout], given: ImportOptions, setup: Setup, otherwise: str
) -> SavedLayout | None:
    left = belonging.candidates(fitting, given)
    if not left:
        return None
    several = "More than one saved layout has these headers."
    if why := several if len(left) > 1 else belonging.doubt(left[0], given, setup):
        raise FileRefusal(why, option="layout", choices=[*(each.name for each in left), otherwise])
    return left[0]


def _merged(below: Mapping[str, str], above: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in below.items() if folded(key) not in map(folded, above)} | dict(above)


def _over(saved: SavedLayout, given: ImportOptions, setup: Setup) -> ImportOptions:
    merged, stored = {}, belonging.moved(saved.options, given, setup)
    for option in fields(ImportOptions):
        below, above = getattr(stored, option.name), getattr(given, option.name)
        if isinstance(below, dict):
            merged[option.name] = _merged(below, above)
        else:
            merged[option.name] = above or below
    prefix = stored.number_prefix if given.number_prefix is None else given.number_prefix
    return replace(ImportOptions(**merged), layout=stored.layout, number_prefix=prefix)  # type: ignore[arg-type]

"""Whether a saved layout is meant for a file that has its headers.

Every store of one shop system writes the same headers, and so does every branch that counts its stock.
"""

from collections.abc import Sequence
from dataclasses import replace

from domain.basics.checks import quoted
from domain.exchange.imports.fields import Subject, folded
from domain.exchange.imports.layouts.layout import NO_LAYOUT, SavedLayout, Setup, fixed_value
from domain.exchange.imports.options import ImportOptions


def candidates(fitting: Sequence[SavedLayout], given: ImportOptions) -> list[SavedLayout]:
    """Those that the caller's own options leave open."""
    if (prefix := given.number_prefix) is not None:
        fitting = [each for each in fitting if each.options.number_prefix in (None, prefix)]
        fitting = [each for each in fitting if each.options.number_prefix] or fitting
    if given.columns:
        # The caller's own reading must not change with a colleague's. But a lost prefix would bill twice.
        return [each for each in fitting if each.options.number_prefix and prefix is None]
    return [each for each in fitting if not _is_for_another_place(each.options, given)] or list(fitting)


def _is_for_another_place(saved: ImportOptions, given: ImportOptions) -> bool:
    return any(_differs(field, saved, given) for field in ("company", "branch"))


def _differs(field: str, saved: ImportOptions, given: ImportOptions) -> bool:
    own, other = fixed_value(saved, field), fixed_value(given, field)
    return bool(own and other) and own != other


def doubt(layout: SavedLayout, given: ImportOptions, setup: Setup) -> str | None:
    """Why its headers alone do not show that the file is one of this layout's."""
    saved, lead = layout.options, f"The saved layout {quoted(layout.name)} has these headers"
    if saved.number_prefix and given.number_prefix is None:
        return (
            f"{lead} and the number prefix {quoted(saved.number_prefix)}, "
            "but another store's file would look the same. Choose the layout."
        )
    if saved.number_prefix or (layout.subject is Subject.DOCUMENTS and saved.layout == NO_LAYOUT):
        return None  # the caller has given its prefix, or its headers are the tenant's own
    company = fixed_value(given, "company") or fixed_value(saved, "company")
    rivals = {
        "company": {each.code for each in setup.companies},
        "branch": {b for each in setup.companies if company in (None, each.code) for b in each.branches},
    }
    for field, known in rivals.items():
        own = fixed_value(saved, field)
        if own and known - {own} and not fixed_value(given, field) and not _has_column(layout, field):
            if field == "company" and _only_company_with(fixed_value(given, "branch"), setup) == own:
                continue
            return (
                f"{lead} and writes to the {field} {quoted(own)}, but another {field}'s file would look "
                f"the same. Choose the layout, or give the {field}."
            )
    return None


def _only_company_with(branch: str | None, setup: Setup) -> str | None:
    owners = [each.code for each in setup.companies if branch in each.branches]
    return owners[0] if len(owners) == 1 else None


def _has_column(layout: SavedLayout, field: str) -> bool:
    mapped = {folded(name): header for name, header in layout.options.columns.items()}
    is_named = layout.options.layout == NO_LAYOUT and field in map(folded, layout.headers)
    return bool(mapped.get(field, is_named))


def moved(saved: ImportOptions, given: ImportOptions, setup: Setup) -> ImportOptions:
    """Without the branch and currency that belong to its own company, where the caller names another."""
    if not _differs("company", saved, given):
        return saved
    company = setup.company(fixed_value(given, "company"))
    foreign = {
        "branch": fixed_value(saved, "branch") not in company.branches,
        "currency": company.currency not in (None, (fixed_value(saved, "currency") or "").upper()),
    }
    return replace(saved, constants={f: v for f, v in saved.constants.items() if not foreign.get(folded(f))})

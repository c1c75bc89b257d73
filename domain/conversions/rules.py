"""Filter rules: what a filter offers, and what a repeating run may take."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from db.core.session import Session
from db.model.access import Reach
from db.model.conditions import Condition, DocumentFilter, Match
from db.search import finding, tallies
from db.search.tallies import ValueCount
from domain.basics import checks, limits
from domain.basics.errors import Refusal
from domain.conversions import filters
from domain.conversions.conditions import check_field, check_rules
from domain.conversions.usable import usable


def for_repeating_run(given: DocumentFilter, rules: Sequence[Condition]) -> Match:
    """On a field that the filter leaves empty, a rule keeps records without a value."""
    named = {"company": given.company, "branch": given.branch, "number": given.numbers}
    is_set = {field for field, value in named.items() if value is not None} | {c.field for c in given.where}
    strict = tuple(rule for rule in rules if rule.field in is_set)
    lenient = tuple(rule for rule in rules if rule.field not in is_set)
    return Match(replace(given, where=given.where + strict), lenient=lenient)


async def offered_values(
    session: Session,
    reach: Reach,
    key: str,
    field: str,
    given: DocumentFilter,
    search: str | None,
    limit: int,
) -> list[ValueCount]:
    """The values that the field's rules allow, among the sources that the rest of the filter matches."""
    definition = await usable(session, reach, key, "conversion")
    check_field(field, "field")
    checks.text(search, "search")
    match = await filters.resolve(session, reach, definition.source_kind, given, "filter")
    others = tuple(condition for condition in given.where if condition.field != field)
    own_rules = tuple(rule for rule in definition.filter_rules if rule.field == field)
    wider = replace(
        match.filter,
        company=None if field == "company" else given.company,
        branch=None if field in ("company", "branch") else given.branch,
        where=others + own_rules,
    )
    found = finding.sources_of(reach, definition, replace(match, filter=wider))
    return await session.all(tallies.count_by_value(found, field, search, limit))


def errors_of(rules: Sequence[Condition]) -> dict[Condition, str]:
    """Why each invalid rule is so."""
    limits.at_most(limits.CONDITIONS, rules, "rules", "filterRules")
    errors = {}
    for rule in rules:
        try:
            check_rules([rule], "filterRules")
        except Refusal as refused:
            errors[rule] = str(refused)
    return errors


@dataclass(frozen=True, slots=True)
class RuleMatch:
    rule: Condition
    records: int | None
    error: str | None


async def rule_matches(
    session: Session, reach: Reach, key: str, given: DocumentFilter, rules: Sequence[Condition] | None
) -> list[RuleMatch]:
    """How many of the filter's sources each rule matches now."""
    definition = await usable(session, reach, key, "conversion")
    rules = definition.filter_rules if rules is None else rules
    errors = errors_of(rules)
    valid = [rule for rule in rules if rule not in errors]
    found = finding.sources_of(
        reach, definition, await filters.resolve(session, reach, definition.source_kind, given, "filter")
    )
    counts = (
        dict(zip(valid, await session.one(tallies.count_by_rule(found, valid)), strict=True)) if valid else {}
    )
    return [RuleMatch(rule, counts.get(rule), errors.get(rule)) for rule in rules]

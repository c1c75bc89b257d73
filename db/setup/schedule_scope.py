"""Whose a schedule is, as SQL over the table of schedules."""

from typing import Any

from sqlalchemy import ColumnElement, Text, and_, column, func, literal, literal_column, or_, select
from sqlalchemy.dialects.postgresql import JSONB

from db.core import scope
from db.tables import branches, conversions, schedules

_schedule = schedules.c
_company, _branch = (_schedule.filter.op("->>", return_type=Text)(part) for part in ("company", "branch"))


def _rows(listed: ColumnElement[Any], name: str, **types: Any) -> Any:
    columns = (column(*each) for each in types.items())
    return func.jsonb_to_recordset(listed).table_valued(*columns).render_derived(name, with_types=True)


def _agree(one: ColumnElement[Any], other: ColumnElement[Any]) -> ColumnElement[bool]:
    """Null stands for any."""
    return (one == other).is_not(False)


def _any(*tests: ColumnElement[bool], of: Any) -> ColumnElement[bool]:
    return select(1).select_from(of).where(*tests).correlate_except(of).exists()


def _all_are_covered(
    company: ColumnElement[Any], branch: ColumnElement[Any], *chosen: ColumnElement[bool], of: Any
) -> ColumnElement[bool]:
    """There is such a place, and the caller covers each."""
    covered = func.bool_and(scope.covers(company, branch).is_(True))
    return select(covered).select_from(of).where(*chosen).correlate_except(of).scalar_subquery().is_(True)


def covers_each(places: ColumnElement[Any]) -> ColumnElement[bool]:
    """For a JSON list of places, such as those that a schedule took when an entry was written."""
    place = _rows(places, "place", company=Text, branch=Text)
    return _all_are_covered(place.c.company, place.c.branch, of=place)


_bound = _rows(_schedule.scopes, "bound", company=Text, branch=Text)
_in_tenant = and_(_schedule.tenant_id == scope.tenant_id, scope.allows(_schedule.conversion_key))

# Its filter and its scopes keep it to the caller's places, whatever branches are added.
_is_bounded = or_(
    scope.covers(_company, _branch),
    scope.includes(_schedule.scopes),
    _all_are_covered(
        _bound.c.company,
        func.coalesce(_bound.c.branch, _branch),
        _agree(_bound.c.company, _company),
        _agree(_bound.c.branch, _branch),
        of=_bound,
    ),
)

_own_conditions = _schedule.filter.op("->", return_type=JSONB)(literal("where", Text))
_rules = (
    select(conversions.c.criteria.op("||")(func.coalesce(_schedule.filter_rules, conversions.c.filter_rules)))
    .where(conversions.c.tenant_id == _schedule.tenant_id, conversions.c.key == _schedule.conversion_key)
    .correlate_except(conversions)
    .scalar_subquery()
)
_condition = _rows(
    _own_conditions.op("||")(func.coalesce(_rules, literal_column("'[]'"))),
    "given",
    field=Text,
    operator=Text,
    values=JSONB,
)
_is_left_out = _any(
    _condition.c.operator == "IN",
    or_(
        *(
            and_(_condition.c.field == name, ~func.jsonb_exists(_condition.c["values"], branches.c[name]))
            for name in ("company", "branch")
        )
    ),
    of=_condition,
)
_is_in_bounds = _any(
    _bound.c.company == branches.c.company, _agree(_bound.c.branch, branches.c.branch), of=_bound
)
takes_branch = and_(
    branches.c.tenant_id == _schedule.tenant_id,
    _agree(branches.c.company, _company),
    _agree(branches.c.branch, _branch),
    or_(_schedule.scopes.is_(None), _is_in_bounds),
    ~_is_left_out,
)
# Of the branches that exist today, it takes only the caller's.
_takes_only_own = _all_are_covered(branches.c.company, branches.c.branch, takes_branch, of=branches)

may_edit = and_(_in_tenant, _is_bounded)
sees = and_(_in_tenant, or_(_is_bounded, _takes_only_own))

"""Setting the time that submissions, date presets and schedules go by."""

from dataclasses import replace

from db.setup import schedules, tenants

_QUERIES = (
    (tenants, tenants.clock, "clock_timestamp()"),
    (schedules, schedules.due, "now()"),
    (schedules, schedules.plans, "now()"),
)


def set_clock(monkeypatch, moment):
    """PostgreSQL's own clock cannot be set, so the queries that read it get `moment` in its place."""
    for module, query, reading in _QUERIES:
        monkeypatch.setattr(module, query.__name__, _frozen(query, reading, moment))


def _frozen(query, reading, moment):
    def frozen(*arguments):
        statement = query(*arguments)
        assert reading in statement.text
        return replace(statement, text=statement.text.replace(reading, f"'{moment}'::timestamptz"))

    return frozen

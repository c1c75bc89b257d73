"""schema.graphql is what the code serves, and describes all of itself."""

from graphql import is_introspection_type, is_specified_scalar_type

from graph.schema import schema
from tests.support.repository import ROOT, SCHEMA


def parts():
    """Every type, field, argument and enum value, with its name."""
    for name, type_ in SCHEMA.type_map.items():
        if is_introspection_type(type_) or is_specified_scalar_type(type_):
            continue
        yield name, type_
        for member_name, member in (getattr(type_, "fields", {}) | getattr(type_, "values", {})).items():
            yield f"{name}.{member_name}", member
            for argument_name, argument in getattr(member, "args", {}).items():
                yield f"{name}.{member_name}({argument_name}:)", argument


def test_the_published_schema_is_the_one_that_the_code_generates():
    is_current = f"{schema}\n" == (ROOT / "schema.graphql").read_text()
    assert is_current, "schema.graphql is out of date. Run ./run schema"


def test_everything_in_the_schema_has_a_description():
    described = {name: bool((part.description or "").strip()) for name, part in parts()}
    assert {"Batch", "Batch.id", "Query.batch(id:)", "Role.ADMIN", "ScopeInput.branch"} <= described.keys()
    assert [name for name, has_one in described.items() if not has_one] == []

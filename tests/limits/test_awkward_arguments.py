"""Whatever stands in an argument, the answer is a result or a clear refusal."""

import re
import uuid

import pytest
from graphql import (
    get_nullable_type,
    is_enum_type,
    is_input_object_type,
    is_introspection_type,
    is_list_type,
    is_non_null_type,
    is_object_type,
)

from tests.access.probes import FIELDS, ROOTS, probes, selection_of
from tests.access.world import ALLOWS_ITS_WEBHOOK, make_world
from tests.support.builders import SCHEDULED_INVOICING
from tests.support.client import operation
from tests.support.repository import SCHEMA

pytestmark = [ALLOWS_ITS_WEBHOOK, pytest.mark.timeout(600)]

# The first of each is an ordinary value.
AWKWARD = {
    "String": ["account", "", "a\0b", "é" * 5_000, "'\\%_{0}$1\n😀"],
    "ID": ["999999", "", "\0", "9" * 19, "-1"],
    "Int": [1, 0, -(2**31), 2**31 - 1],
    "Boolean": [True, False],
    "Decimal": ["1", "-0", "-1", "999999999999.999999", "1e999999999", "1e-999999999", "0e-999999999"],
    "Date": ["2030-01-31", "0001-01-01", "9999-12-31"],
    "DateTime": ["2999-12-31T23:59:59Z", "0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z"],
    "JSON": [
        {},
        [],
        "\0",
        {"\0": 1},
        {"a": [10**30, 1e99]},
        {"documentDate": "9999-12-31"},
        {"consolidate": {}},
    ],
}


def ordinary(type_):
    type_ = get_nullable_type(type_)
    if is_list_type(type_):
        return [ordinary(type_.of_type)]
    if is_input_object_type(type_):
        return {
            name: ordinary(field.type) for name, field in type_.fields.items() if is_non_null_type(field.type)
        }
    return next(iter(type_.values if is_enum_type(type_) else AWKWARD[type_.name]))


def variants(type_, sound, swept):
    """Values that differ from a sound one in one place. An input type in `swept` has had its turn."""
    if not is_non_null_type(type_):
        yield None
    type_ = get_nullable_type(type_)
    if is_list_type(type_):
        yield from ([], sound * 2)
        yield from ([each] for each in variants(type_.of_type, sound[0], swept))
    elif is_input_object_type(type_):
        if type_.name not in swept:
            swept.add(type_.name)
            yield from field_variants(type_.fields, sound, swept)
    else:
        yield from type_.values if is_enum_type(type_) else AWKWARD[type_.name]


def field_variants(fields, sound, swept):
    for name, field in fields.items():
        for value in variants(field.type, sound.get(name) or ordinary(field.type), swept):
            yield sound | {name: value}


async def failure_on(api, query, variables):
    """The call, described, if the server fails on it."""
    body = {"query": query, "variables": variables}
    response = await api.site.http.post("/graphql", json=body, headers=api.headers)
    if response.status_code >= 500 or re.search('"(INTERNAL|UNAVAILABLE)"', response.text):
        return [f"{' '.join(query.split())[:150]}… with {re.sub('é+', 'é…', str(variables))}"]
    return []


async def sweep(api, world, root):
    """Sends each variant of each field's first probe. Returns those that failed."""
    failures, sound, read_alike = [], {}, set()
    for probe in probes(world):
        sound.setdefault(probe.name, probe.arguments)
    for name in (name for name in sound if name in root.fields):
        selection = selection_of(FIELDS[name], world.conversion, depth=1)
        swept = read_alike if root is SCHEMA.query_type else set()  # each mutation stores its own copy
        for call in field_variants(FIELDS[name].args, sound[name], swept):
            if name == "submitConversion" and call["input"]["submissionKey"] == "probe-0":
                call["input"] = call["input"] | {"submissionKey": uuid.uuid4().hex}
            failures += await failure_on(api, operation(name, selection, call), call)
    return failures


async def test_no_argument_of_a_query_makes_the_server_fail(api):
    failures = await sweep(api, await make_world(api, "any"), SCHEMA.query_type)
    assert not failures, "\n".join(failures)


async def test_no_argument_of_a_mutation_makes_the_server_or_a_worker_fail(site, api):
    failures = await sweep(api, await make_world(api, "any"), SCHEMA.mutation_type)
    assert not failures, "\n".join(failures)

    await site.work()
    batches = await api.call("batches", "nodes { problems { reason } }", first=1_000)
    assert "UNEXPECTED_ERROR" not in {problem.reason for batch in batches.nodes for problem in batch.problems}
    for name, arguments in (
        ("schedules", {}),
        ("conversions", {"includeInactive": True}),
        ("documents", {"kind": "SalesOrder"}),
    ):
        assert await api.call(name, selection_of(FIELDS[name], SCHEDULED_INVOICING, depth=1), **arguments)


async def test_no_argument_of_a_nested_field_makes_the_server_fail(api):
    await make_world(api, "any")
    ways = {
        "Batch": "batches { nodes { %s } }",
        "Document": 'documents(kind: "Invoice") { nodes { %s } }',
        "DocumentLine": f'sourceLines(conversion: "{SCHEDULED_INVOICING}") {{ nodes {{ %s }} }}',
        "Webhook": "webhooks { nodes { %s } }",
        "WebhookDelivery": "webhooks { nodes { deliveries { nodes { %s } } } }",
        "Schedule": "schedules { nodes { %s } }",
    }
    failures = []
    for type_ in filter(is_object_type, SCHEMA.type_map.values()):
        if type_ in ROOTS or is_introspection_type(type_):
            continue
        for name, field in type_.fields.items():
            if not field.args:
                continue
            declared = ", ".join(f"${each}: {argument.type}" for each, argument in field.args.items())
            given = ", ".join(f"{each}: ${each}" for each in field.args)
            inner = selection_of(field, SCHEDULED_INVOICING, depth=1)
            call = f"{name}({given}) {{ {inner} }}" if inner else f"{name}({given})"
            query = f"query({declared}) {{ {ways[type_.name] % call} }}"
            sound = {each: ordinary(a.type) for each, a in field.args.items() if is_non_null_type(a.type)}
            if "conversion" in sound:
                sound["conversion"] = SCHEDULED_INVOICING
            assert (await api.ask(query, **sound)).nodes, query
            for variables in field_variants(field.args, sound, set()):
                failures += await failure_on(api, query, variables)
    assert not failures, "\n".join(failures)

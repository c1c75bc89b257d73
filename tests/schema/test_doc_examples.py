"""Every ```graphql example in the README and the docs is valid, and runs without an error.

A page's examples run in order, as the admin of a tenant with the demo's kind of data. Variables stand in a
```json block directly after their example. An ID, and a confirmed number or item, is replaced by a real one,
and a webhook's URL by the site's own.
"""

import datetime as dt
import json
import re

import pytest
from graphql import (
    FieldNode,
    GraphQLID,
    OperationType,
    StringValueNode,
    TypeInfo,
    TypeInfoVisitor,
    Visitor,
    get_named_type,
    get_operation_ast,
    parse,
    print_ast,
    validate,
    visit,
)

from cli.demo import sample_data
from domain.foundation.access.api_keys import authenticate
from tests.access.world import ALLOWS_ITS_WEBHOOK, make_world
from tests.support.client import parse as parse_json
from tests.support.repository import ROOT, SCHEMA

EXAMPLE = re.compile(r"```graphql\n(.*?)```\s*(?:```json\n(.*?)```)?", re.DOTALL)
PAGES = [
    page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if EXAMPLE.search(page.read_text())
]


async def demo_tenant(site):
    admin = await site.tenant("demo")
    caller, today = await authenticate(site.db, admin.key), dt.datetime.now(dt.UTC).date()
    await sample_data.load(site.db, caller, 30, today)
    return admin


def stand_in(world, field, name):
    """A real value for the argument or input field `name`, somewhere in the root field `field`."""
    wants_results = field.startswith(("print", "void", "retry", "send", "record"))
    if name == "webhookId" or (name, field) == ("id", "webhook"):
        return world.webhook.id
    if name == "batchId" or (name == "id" and field in ("batch", "batchProgress")):
        return (world.failed if wants_results else world.paused).id
    if field in ("batchLine", "deleteBatchLine"):
        return world.batch_line
    if name in ("id", "documentId", "documentIds", "excludeDocumentIds"):
        return (world.invoice if wants_results else world.free).id
    if name in ("number", "item"):
        return world.free.number if name == "number" else world.free.lines.nodes[0].item
    source_line = world.free.lines.nodes[0].id
    return {
        "invoiceId": world.invoice.id,
        "lineId": source_line,
        "lineIds": source_line,
        "apiKeyId": world.key_id,
        "oidcUserId": world.oidc_user_id,
        "deliveryId": world.webhook.deliveries.nodes[0].id,
        "url": world.webhook.url,
    }[name]


class StandIns(Visitor):
    """Puts real ids in an example's text and variables."""

    def __init__(self, world, variables):
        super().__init__()
        self.field = self.name = None
        self.world, self.variables, self.types = world, variables, TypeInfo(SCHEMA)

    def enter_argument(self, node, key, parent, path, ancestors):
        fields = [each for each in (*ancestors, parent) if isinstance(each, FieldNode)]
        self.field, self.name = fields[0].name.value, node.name.value

    def enter_object_field(self, node, *_):
        self.name = node.name.value

    def enter_string_value(self, node, *_):
        is_confirmed = self.field == "submitConversion" and self.name in ("number", "item")
        if get_named_type(self.types.get_input_type()) is GraphQLID or self.name == "url" or is_confirmed:
            return StringValueNode(value=stand_in(self.world, self.field, self.name))
        return None

    enter_int_value = enter_string_value

    def enter_variable(self, node, key, *_):
        if key != "variable" and (name := node.name.value) in self.variables:  # a use, not the declaration
            self.variables[name] = self.filled(self.variables[name], self.types.get_input_type(), self.name)

    def filled(self, value, type_, name):
        type_ = get_named_type(type_)
        if isinstance(value, list):
            return [self.filled(each, type_, name) for each in value]
        if isinstance(value, dict) and hasattr(type_, "fields"):
            return {key: self.filled(each, type_.fields[key].type, key) for key, each in value.items()}
        return stand_in(self.world, self.field, name) if type_ is GraphQLID or name == "url" else value


async def run(admin, document, variables):
    """The response, or a subscription's first."""
    if get_operation_ast(document).operation is not OperationType.SUBSCRIPTION:
        return await admin.raw(print_ast(document), **variables)
    body = {"query": print_ast(document), "variables": variables}
    headers = admin.headers | {"Accept": "text/event-stream"}
    async with admin.site.http.stream("POST", "/graphql", json=body, headers=headers) as response:
        async for text in response.aiter_lines():
            if text.startswith("data:"):
                return parse_json(text.removeprefix("data:"))
    raise AssertionError("the subscription sent nothing")


def test_the_readme_has_examples():
    assert ROOT / "README.md" in PAGES


@ALLOWS_ITS_WEBHOOK
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
async def test_the_examples_of_a_page_are_valid_and_run(site, page):
    admin = await demo_tenant(site)
    for position, (text, variables) in enumerate(EXAMPLE.findall(page.read_text())):
        document = parse(text)
        assert validate(SCHEMA, document) == [], text
        world = await make_world(admin, f"example-{position}", company="EXAMPLES")
        ids = StandIns(world, json.loads(variables or "{}"))
        document = visit(document, TypeInfoVisitor(ids.types, ids))

        response = await run(admin, document, ids.variables)
        assert "errors" not in response, text
        for value in response.data.values():
            assert value is not None, text
            assert not (isinstance(value, dict) and value.get("errors")), (text, value)
        await site.work()

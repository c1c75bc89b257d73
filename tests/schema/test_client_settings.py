"""The scalar mappings and cache keys in the manual for clients cover the schema."""

import json
import re

from graphql import (
    get_named_type,
    get_nullable_type,
    is_leaf_type,
    is_object_type,
    is_scalar_type,
    is_specified_scalar_type,
)

from tests.support.repository import ROOT, SCHEMA

PAGE = (ROOT / "docs/clients.md").read_text()
MUTATIONS = SCHEMA.mutation_type.fields
# These tell of one call, or are in a parent's list.
WITHOUT_IDENTITY = {"UserError", "Receipt", "Posting", "Place"}


def documented(name):
    """The page's JavaScript object of that name."""
    (text,) = re.findall(rf"^const {name} = (\{{.*?^\}});", PAGE, re.DOTALL | re.MULTILINE)
    text = re.sub(r"(\w+):", r'"\1":', re.sub(r" //.*", "", text))
    return json.loads(re.sub(r",\s*}", "}", text))


def changeable_types():
    """Those that a subscription sends, or that a mutation returns, takes as its input or is named after."""
    payloads = (get_named_type(field.type) for field in MUTATIONS.values())
    fields = [*SCHEMA.subscription_type.fields.values(), *(f for p in payloads for f in p.fields.values())]
    arguments = (argument for field in MUTATIONS.values() for argument in field.args.values())
    names = {get_named_type(each.type).name.removesuffix("Input") for each in (*fields, *arguments)}
    names |= {re.sub("^[a-z]+", "", name) for name in MUTATIONS}
    return {name: own for name in names - WITHOUT_IDENTITY if is_object_type(own := SCHEMA.get_type(name))}


def test_every_scalar_of_our_own_has_a_mapping():
    own = (each for each in SCHEMA.type_map.values() if is_scalar_type(each))
    assert documented("scalars").keys() == {each.name for each in own if not is_specified_scalar_type(each)}


def test_every_type_that_can_change_has_an_id_or_a_documented_key():
    keys = {name: own["keyFields"] for name, own in documented("typePolicies").items() if "keyFields" in own}
    changeable = changeable_types()
    assert {"Batch", "Company", "StockLevel", "ImportLayout"} <= changeable.keys()
    assert keys.keys() == {name for name, own in changeable.items() if "id" not in own.fields}
    for name, key in keys.items():
        assert all(is_leaf_type(get_nullable_type(changeable[name].fields[each].type)) for each in key), name


def test_every_single_part_of_a_cached_object_is_merged():
    """Otherwise two queries for different fields of it would keep evicting each other."""
    policies = documented("typePolicies")
    objects = (each for each in SCHEMA.type_map.values() if is_object_type(each))
    cached = {each for each in objects if "id" in each.fields or "keyFields" in policies.get(each.name, ())}
    parts = {get_nullable_type(field.type) for each in cached for field in each.fields.values()} - cached
    single = {each.name for each in parts if is_object_type(each) and not each.name.endswith("Connection")}
    assert single == {name for name, own in policies.items() if "merge" in own}

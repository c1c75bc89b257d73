"""A near miss in spelling is refused, since it would select what nobody meant."""

import pytest

from tests.batches.steps import counts
from tests.documents.steps import refusal
from tests.support.builders import INVOICING, condition, order, schedule_input


@pytest.mark.parametrize(
    "slip",
    [
        condition("company", "NOT_IN", "acme"),
        condition("account", "NOT_IN", "14688"),
        condition("attributes.dispute", "NOT_IN", "yes"),
        condition("attributes.disputed", "IS_EMPTY"),
    ],
)
async def test_an_exclusion_that_misses_by_its_spelling_is_refused(api, slip):
    await api.stocked(order("SO-1", account="14688.0", attributes={"dispute": "Yes"}))

    assert "SO-1" in (await api.try_submit(allMatching={"where": [slip]})).errors[0].message


async def test_a_misspelt_attribute_is_refused_wherever_a_condition_is_given(api):
    await api.stocked(order("SO-1", attributes={"dispute": "yes"}), order("SO-2"))
    undisputed = [condition("attributes.Dispute", "IS_EMPTY")]

    wanted = {"where": undisputed}
    errors = [
        (await api.try_submit(allMatching=wanted)).errors[0],
        await refusal(api, "saveConversion", input={"key": INVOICING, "criteria": undisputed}),
        await refusal(api, "saveSchedule", input=schedule_input(filter=wanted)),
    ]
    _, message = await api.error_of("sourceDocuments", "totalCount", conversion=INVOICING, filter=wanted)
    assert all('"dispute"' in each for each in (message, *(error.message for error in errors)))


async def test_a_criterion_is_checked_against_documents_that_arrive_after_it(api):
    await api.define(criteria=[condition("attributes.dispute", "IS_EMPTY")])
    saved = await api.stocked(
        order("SO-1", attributes={"dispute": "yes"}), order("SO-2", attributes={"Dispute": "yes"})
    )

    assert '"Dispute"' in (await api.try_submit(saved)).errors[0].message

    await api.save(order("SO-2"))
    assert counts(await api.convert(saved)) == {"succeeded": 1}


@pytest.mark.parametrize(
    ("wanted", "near"),
    [
        ({"numbers": ["SO-0042", "so-0043"]}, "SO-0043"),
        ({"numbers": ["42"]}, "SO-0042"),
        ({"numbers": ["SO-77"]}, None),
        ({"company": "acme"}, "ACME"),
        ({"branch": "North"}, "NORTH"),
    ],
)
async def test_a_number_or_place_that_names_nothing_is_refused_with_its_near_match(api, wanted, near):
    await api.stocked(order("SO-0042"), order("SO-0043"))

    (error,) = (await api.try_submit(allMatching=wanted)).errors

    assert error.message.partition("Did you mean ")[2] == (f'"{near}"?' if near else "")


async def test_a_company_or_branch_that_differs_only_in_case_is_refused(api):
    together = await api.call("saveDocuments", documents=[order("A", company="UK"), order("B", company="uk")])
    await api.save(order("SO-1", company="ÅB"))
    level = {"company": "ÅB", "branch": "north", "item": "TEA", "onHand": "1"}

    later = [
        await api.call("saveDocuments", documents=[order("SO-2", company="åb")]),
        await api.call("saveDocuments", documents=[order("SO-2", company="ÅB", branch="NORTH ")]),
        await api.call("setStock", levels=[level]),
        await api.call("saveCompany", input={"code": "Åb"}),
        await api.call("saveSeries", input={"company": "Åb", "kind": "Invoice", "width": 3}),
    ]

    assert all("only in case" in each.errors[0].message for each in [together, *later])
    assert await api.call("companies", "code branches") == [{"code": "ÅB", "branches": ["NORTH"]}]

"""Conditions on delivery, payment and countries, dates that count from today, and sorting for a depot."""

import datetime as dt
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import Date, literal, select

from db.core.statement import Compiled
from db.documents.relative_days import days_ahead
from db.tables import documents
from tests.deliveries.night_steps import billed
from tests.schedules.steps import fire, save_schedule
from tests.support.builders import INVOICING, codes, condition, order, schedule_input
from tests.support.clock import set_clock


async def matching(api, *where):
    found = await api.call(
        "sourceDocuments", "nodes { number }", conversion=INVOICING, filter={"where": where}
    )
    return [each.number for each in found.nodes]


def zone_at_noon():
    """One in which the day will not change during a test."""
    return ZoneInfo(f"Etc/GMT{dt.datetime.now(dt.UTC).hour - 12:+}")


async def test_the_new_fields(api):
    await api.do("saveAccounts", accounts=[{"company": "ACME", "code": "C1", "country": "FR"}])
    await api.save(
        order("BARE"),
        order("OWN", accountCountry="DE", shipToCountry="AT", prepaid=True, deliveryDate="2026-03-04"),
        order("BY-ACCOUNT", account="C1", deliveryDate="2026-03-05"),
    )
    for given, numbers in (
        (("prepaid", "IN", "true"), ["OWN"]),
        (("prepaid", "IN", "false"), ["BARE", "BY-ACCOUNT"]),
        (("accountCountry", "IN", "DE", "FR"), ["OWN", "BY-ACCOUNT"]),
        (("accountCountry", "NOT_IN", "FR"), ["BARE", "OWN"]),
        (("shipToCountry", "IN", "AT"), ["OWN"]),
        (("deliveryDate", "AT_MOST", "2026-03-04"), ["OWN"]),
        (("deliveryDate", "IS_EMPTY"), ["BARE"]),
    ):
        assert await matching(api, condition(*given)) == numbers, given
    offered = await api.call("filterValues", "value records", conversion=INVOICING, field="accountCountry")
    assert [(each.value, each.records) for each in offered] == [("DE", 1), ("FR", 1)]


async def test_a_wrong_value_is_named(api):
    for field, value, needed in (
        ("prepaid", "yes", "true or false"),
        ("shipToCountry", "de", "a country's code such as DE"),
        ("accountCountry", "UK", "a country's code such as DE"),
        *(("date", text, "today or today+1") for text in ("tomorrow", "today+", "today+99999", "today+1.5")),
    ):
        wanted = {"where": [condition(field, "IN", value)]}
        code, message = await api.error_of("documents", "totalCount", kind="SalesOrder", filter=wanted)
        assert code == "INVALID_INPUT" and needed in message and value in message


async def test_today_in_a_list_and_in_criteria(api, site):
    zone = zone_at_noon()
    await api.do("saveTenant", input={"timeZone": zone.key})
    days = {name: str(dt.datetime.now(zone).date() + dt.timedelta(n)) for n, name in enumerate("ABCD", -1)}
    saved = await api.stocked(*(order(name, deliveryDate=day) for name, day in days.items()), order("NONE"))

    for given, numbers in (
        (("IN", "today"), ["B"]),
        (("IN", "today-1", days["D"]), ["A", "D"]),
        (("NOT_IN", "today", days["D"]), ["A", "C", "NONE"]),
        (("AT_MOST", "today+1"), ["A", "B", "C"]),
        (("AT_LEAST", "today+1"), ["C", "D"]),
        (("AT_LEAST", "today-9999"), ["A", "B", "C", "D"]),
    ):
        assert await matching(api, condition("deliveryDate", *given)) == numbers, given

    await api.define(criteria=[condition("deliveryDate", "AT_MOST", "today")])
    assert await matching(api) == ["A", "B"]
    assert codes((await api.try_submit(saved[2:3])).errors) == ["CRITERIA_NOT_MET"]
    await api.convert(saved[:1])
    await api.convert(allMatching={})
    assert await billed(api) == ["A", "B"]


@pytest.mark.parametrize("place", ["filter", "filterRules"])
async def test_each_run_counts_from_its_own_day_in_each_company(api, site, monkeypatch, place):
    await api.do("saveCompany", input={"code": "EAST", "timeZone": "Asia/Tokyo"})
    await api.stocked(
        *(
            order(f"{company}-{day}", company=company, deliveryDate=f"2026-03-0{day}")
            for company in ("ACME", "EAST")
            for day in (4, 5, 6)
        )
    )
    due = [condition("deliveryDate", "AT_MOST", "today+1")]
    await save_schedule(api, **{place: {"where": due} if place == "filter" else due})

    for moment, numbers in (
        ("2026-03-03 20:00Z", ["ACME-4", "EAST-4", "EAST-5"]),
        ("2026-03-04 10:00Z", ["ACME-4", "ACME-5", "EAST-4", "EAST-5"]),
    ):
        set_clock(monkeypatch, moment)
        await site.sql("update schedules set next_run_at = '2026-03-01'")
        await fire(site)
        assert await billed(api) == numbers


@pytest.mark.parametrize("place", ["filter", "criteria"])
async def test_a_select_all_keeps_to_the_day_of_its_preview(api, site, monkeypatch, place):
    await api.stocked(order("SO-1", deliveryDate="2026-03-03"), order("SO-2", deliveryDate="2026-03-04"))
    due = [condition("deliveryDate", "AT_MOST", "today")]
    wanted = {"where": due} if place == "filter" else {}
    if place == "criteria":
        await api.define(criteria=due)
    set_clock(monkeypatch, "2026-03-03 23:59Z")
    selection = {"conversion": INVOICING, "allMatching": wanted}
    preview = await api.call("previewConversion", "records token", selection=selection)
    await api.submit(allMatching=wanted, previewToken=preview.token)

    set_clock(monkeypatch, "2026-03-04 00:01Z")
    late = await api.try_submit(allMatching=wanted, previewToken=preview.token)
    await site.work()

    assert (preview.records, codes(late.errors), await billed(api)) == (1, ["SELECTION_CHANGED"], ["SO-1"])


async def test_a_schedule_has_no_fixed_dates(api):
    for field, values, expected in (
        ("date", ["today-1"], []),
        ("date", ["today", "2026-03-02"], ["INVALID_INPUT"]),
        ("deliveryDate", ["2026-03-02"], ["INVALID_INPUT"]),
    ):
        given = schedule_input(filter={"where": [condition(field, "IN", *values)]})
        assert codes((await api.call("saveSchedule", input=given)).errors) == expected


async def test_the_database_knows_the_day_in_zones_that_read_as_abbreviations(api, site):
    await api.save(order("SO-1"))
    moment = dt.datetime(2026, 7, 1, 22, 30, tzinfo=dt.UTC)
    query = select(days_ahead(literal(moment.date(), Date), moment)).select_from(documents)
    for name in ("CET", "EET", "UTC", "Europe/London", "Pacific/Auckland"):
        await api.do("saveTenant", input={"timeZone": name})
        expected = (moment.date() - moment.astimezone(ZoneInfo(name)).date()).days
        assert await site.db.one(Compiled(query)().returning(int)) == expected, name


@pytest.mark.parametrize(
    ("field", "numbers"), [("ROUTE", ["D", "C", "B", "E", "A"]), ("DELIVERY_DATE", ["E", "C", "A", "D", "B"])]
)
async def test_lists_sort_by_route_and_delivery_date(api, field, numbers):
    stops = {"A": ("R2", 3), "B": ("R1", 4), "C": ("R1", 3), "D": (None, 4), "E": ("R2", None)}
    await api.save(
        *(
            order(
                number, attributes={"route": route} if route else {}, deliveryDate=day and f"2026-03-0{day}"
            )
            for number, (route, day) in stops.items()
        )
    )
    for query, arguments, node in (
        ("documents", {"kind": "SalesOrder"}, "number"),
        ("sourceDocuments", {"conversion": INVOICING}, "number"),
        ("sourceLines", {"conversion": INVOICING}, "document { number }"),
    ):
        for descending in (False, True):
            listed, after, order_by = [], None, {"field": field, "descending": descending}
            for _ in range(3):
                selection = f"nodes {{ {node} }} pageInfo {{ endCursor }}"
                page = await api.call(query, selection, **arguments, orderBy=order_by, first=2, after=after)
                listed += [each.get("document", each).number for each in page.nodes]
                after = page.pageInfo.endCursor
            assert listed == numbers[:: -1 if descending else 1], (query, descending)

"""Series that are moved into in mid-year, that follow a financial year, and that are changed."""

import datetime as dt
import random
from importlib import import_module
from itertools import count

import pytest

from db.model.setup import SeriesRow
from domain.foundation.setup import numbering
from tests.activity.steps import summaries
from tests.documents.steps import numbers, preview, refusal, save_codes, void
from tests.invoicing.steps import set_company
from tests.support.builders import COMPANY, ONLY_SOUTH, codes, order, selection_input
from tests.support.clock import set_clock

INVOICES = {"company": COMPANY, "kind": "Invoice"}
YEARLY = {"pattern": "{year}/{number}", "width": 3, "yearlyRestart": True}
LAST_YEAR = {"documentDate": "2025-12-31"}
UNKNOWN = "NEXT_NUMBER_UNKNOWN"


class Office:
    def __init__(self, api, monkeypatch):
        self.api, self.monkeypatch, self.orders = api, monkeypatch, count(1)

    def move_to(self, moment):
        self.monkeypatch.undo()
        set_clock(self.monkeypatch, moment)

    async def set(self, **fields):
        """Returns the next number."""
        saved = await self.api.do("saveSeries", "series { nextNumber }", input=INVOICES | fields)
        return saved.series.nextNumber

    async def refusal(self, **fields):
        return await refusal(self.api, "saveSeries", input=INVOICES | fields)

    async def load(self, *numbers):
        return await save_codes(self.api, *(order(number, kind="Invoice") for number in numbers))

    async def invoice(self, date=None):
        """Its number, or why it was not made."""
        sources = await self.api.stocked(order(f"SO-{next(self.orders)}", date="1920-01-01"))
        before = {document.number for document in await self.api.documents()}
        batch = await self.api.convert(sources, options={"documentDate": date} if date else {})
        made = {document.number for document in await self.api.documents()} - before
        (number,) = made or [problem.reason for problem in batch.problems]
        return number


@pytest.fixture
def office(api, monkeypatch):
    made = Office(api, monkeypatch)
    made.move_to("2026-07-01T12:00Z")
    return made


async def test_moving_in_mid_year_sets_the_present_year_alone(office):
    assert await office.set(**YEARLY, nextNumber=501) == 501

    assert [await office.invoice(), await office.invoice("2025-12-31")] == ["2026/501", UNKNOWN]
    office.move_to("2027-01-04T12:00Z")
    assert [await office.invoice(), await office.invoice("2026-12-31")] == ["2027/001", "2026/502"]
    listed = await office.api.call("series", "firstNumber nextNumber yearStartMonth issued")
    assert listed[-1] == {"firstNumber": 1, "nextNumber": 2, "yearStartMonth": 1, "issued": 3}


async def test_only_numbers_below_each_years_next_can_be_saved(office):
    await office.set(**YEARLY, nextNumber=501)

    for number in ("2026/501", "2026/1000", "2027/001", "2025/001"):
        assert await office.load(number) == ["DOCUMENT_LOCKED"], number
    assert await office.load("2026/001", "2026/500") == []


async def test_the_year_can_begin_in_april(office):
    office.move_to("2027-03-31T12:00Z")
    await office.set(**YEARLY, yearStartMonth=4, nextNumber=77)

    assert [await office.invoice(), await office.invoice("2027-04-01")] == ["2026/077", "2027/001"]
    assert [await office.invoice(day) for day in ("2026-04-01", "2026-03-31")] == ["2026/078", UNKNOWN]


async def test_two_digits_of_the_year_serve_a_restart_and_the_month_does_not_restart(office):
    await office.set(**YEARLY | {"pattern": "{yy}{month}{number}"}, nextNumber=9)
    await office.set(year=2025, nextNumber=1)

    days = "2026-07-01", "2026-06-30", "2025-07-01", "1926-07-01"
    assert [await office.invoice(day) for day in days] == ["2607009", "2606010", "2507001", "2607011"]
    assert await office.load("2612012") == ["DOCUMENT_LOCKED"]
    assert await office.load("2612011", "2613012") == []


async def test_the_present_year_is_the_companys(office):
    await set_company(office.api, timeZone="Pacific/Auckland")
    office.move_to("2025-12-31T12:00Z")

    await office.set(**YEARLY, nextNumber=40)

    assert await office.invoice() == "2026/040"


async def test_other_years_go_on_after_their_numbers_and_do_not_block_a_change(office):
    await office.load("2025/900", "2026/500", "2024/" + "9" * 30)

    error = await office.refusal(**YEARLY, nextNumber=500)
    assert (error.path, "start at 501" in error.message) == (["input", "nextNumber"], True)
    await office.set(**YEARLY, nextNumber=501)

    days = "2025-12-31", "2026-01-01", "2024-12-31"
    assert [await office.invoice(day) for day in days] == ["2025/901", "2026/501", UNKNOWN]


async def test_a_series_that_began_its_years_at_501_can_begin_the_next_at_1(office):
    await office.set(**YEARLY, firstNumber=501)
    assert await office.invoice() == "2026/501"

    assert (await office.refusal(firstNumber=1)).path == ["input", "firstNumber"]
    await office.set(firstNumber=1, nextNumber=502)

    assert await office.invoice() == "2026/502"
    office.move_to("2027-01-04T12:00Z")
    assert await office.invoice() == "2027/001"


async def test_a_next_number_outlasts_other_changes_until_it_is_drawn(office):
    await office.set(nextNumber=501)
    assert await office.set(**YEARLY) == 501
    assert await office.invoice() == "2026/501"

    assert [await office.set(**YEARLY), await office.set(nextNumber=502)] == [502, 502]
    assert (await office.api.call("series", "issued"))[-1].issued == 1
    assert (await office.refusal(nextNumber=501)).path == ["input", "nextNumber"]
    assert await office.set(pattern="B{year}/{number}") == 1


async def test_last_years_next_number_outlasts_this_years(office):
    await office.set(**YEARLY, nextNumber=501)
    office.move_to("2027-01-04T12:00Z")

    await office.set(nextNumber=7)

    assert [await office.invoice("2026-12-31"), await office.invoice()] == ["2026/501", "2027/007"]


async def test_without_a_restart_the_next_number_is_that_of_the_one_count(office):
    await office.set(nextNumber=300)
    assert await office.set(firstNumber=200) == 200
    await office.set(nextNumber=501)

    assert [await office.invoice(), await office.invoice("2025-01-01")] == ["INV-000501", "INV-000502"]


async def test_other_digits_leave_every_years_count_as_it_is(office):
    await office.set(**YEARLY, nextNumber=300)
    await office.set(year=2025, nextNumber=900)
    assert await office.invoice() == "2026/300"

    assert await office.set(width=4) == 301
    assert await office.set(width=5) == 301

    assert [await office.invoice(), await office.invoice("2025-12-31")] == ["2026/00301", "2025/00900"]


@pytest.mark.parametrize("first", [1, 501])
async def test_a_year_before_the_move_waits_for_its_next_number(office, api, first):
    office.move_to("2027-01-04T12:00Z")
    await office.set(**YEARLY, nextNumber=first)
    sources, back = await api.stocked(order("SO-A")), {"documentDate": "2026-12-31"}

    for selection in ({"records": sources}, {"allMatching": {}}):
        shown = await preview(api, options=back, **selection)
        assert (shown.records, codes(shown.rejectedRecords)) == (0, [UNKNOWN])
        (fault,) = shown.rejectedRecords
        assert (fault.documentId, fault.message.split()[0]) == (sources[0].id, "SO-A")
    batch = await api.convert(sources, options=back)
    assert "set the next number of 2026" in batch.problems[0].example
    assert await api.documents() == []

    assert await office.set(year=2026, nextNumber=901) == first
    await api.control("retryFailedLines", batch)
    await api.site.work()

    assert numbers(await api.documents()) == ["2026/901"]
    assert [await office.invoice(), await office.invoice("2025-12-31")] == [f"2027/{first:03}", UNKNOWN]
    assert (await api.call("series", "year movedInYear otherYears { year nextNumber }"))[-1] == {
        "year": 2027,
        "movedInYear": 2027,
        "otherYears": [{"year": 2026, "nextNumber": 902}],
    }
    assert any(each.endswith(": next number of 2026 to 901.") for each in await summaries(api))


async def test_a_batch_that_waited_during_the_move_is_held_to_it(office, api):
    batch = await api.submit(await api.stocked(order("SO-A", date="2025-12-01")), options=LAST_YEAR)
    await office.set(**YEARLY, nextNumber=501)

    await api.site.work()

    assert [each.reason for each in (await api.batch(batch)).problems] == [UNKNOWN]


async def test_a_preview_that_left_a_year_out_does_not_convert_it_once_it_has_a_number(office, api):
    await office.set(**YEARLY, nextNumber=501)
    await api.stocked(order("SO-A", date="2025-12-01"))
    selection = {"allMatching": {}, "options": LAST_YEAR}
    token = (await api.call("previewConversion", "token", selection=selection_input(**selection))).token

    await office.set(year=2025, nextNumber=1)

    assert codes((await api.try_submit(previewToken=token, **selection)).errors) == ["SELECTION_CHANGED"]


async def test_a_series_that_only_ever_counted_here_takes_any_year(office):
    await office.set(**YEARLY)
    assert await office.invoice() == "2026/001"
    await office.set(pattern="R{year}/{number}", nextNumber=2)

    assert await office.invoice("2025-12-31") == "R2025/001"


async def test_a_years_next_number_is_checked(office):
    assert (await office.refusal(year=2025, nextNumber=5)).path == ["input", "year"]
    await office.load("2025/900")
    await office.set(**YEARLY)

    for wrong in ({"year": 2025}, {"year": 25, "nextNumber": 901}, {"year": 10_000, "nextNumber": 1}):
        assert (await office.refusal(**wrong)).path == ["input", "year"]
    assert "start at 901" in (await office.refusal(year=2025, nextNumber=900)).message


async def test_a_preview_notes_a_date_before_the_last(office, api):
    async def notes(client, date):
        selection = selection_input(allMatching={}, options={"documentDate": date})
        found = (await client.call("previewConversion", "notes { code message }", selection=selection)).notes
        return [note.message for note in found if note.code == "DATED_BEFORE_LAST"]

    await office.invoice("2026-06-20")
    await api.save(order("SO-A", date="2025-12-01"), order("SO-B", branch="SOUTH"))

    for day in ("2026-06-19", "2025-12-31"):
        assert await notes(api, day) == [
            "INV-000001 of ACME is dated 2026-06-20, "
            f"so a document made after it would get the earlier date {day}."
        ]
    assert await notes(api, "2026-06-20") == []
    assert await notes(await api.site.user(api, scopes=ONLY_SOUTH), "2026-06-19") == []
    await void(api, *await api.documents())
    assert await notes(api, "2026-06-19") == []


async def test_an_upgrade_finds_the_year_of_a_move(office, api):
    await office.set(**YEARLY)
    assert await office.invoice("2025-12-31") == "2025/001"
    await office.set(firstNumber=1, yearStartMonth=2)  # which stores where its own 2025 goes on
    await office.set(kind="CreditNote", **YEARLY | {"pattern": "C{yy}/{number}"}, nextNumber=501)
    await api.site.sql("update series set moved_in_year = 1")

    await api.site.sql(import_module("db.migrations.versions.0019_series_moved_in").FIND_MOVES)

    years = {each.kind: each.movedInYear for each in await api.call("series", "kind movedInYear")}
    assert (years["Invoice"], years["CreditNote"]) == (None, 2026)


async def test_batch_numbers_take_the_same_settings(api, office):
    series = YEARLY | {"pattern": "{yy}.{month}.{number}", "yearStartMonth": 10, "nextNumber": 30}
    await api.do("saveSeries", input=series)

    assert (await api.submit(await api.save(order("SO-1")))).number == "25.07.030"
    assert "start at 31" in (await refusal(api, "saveSeries", input=series)).message


async def test_no_run_of_changes_and_loads_lets_a_number_come_twice(office):
    """Each invoice must be made once its year is known, with a new number. The auditor looks for gaps."""
    chance, made = random.Random(12), []
    patterns = ["{year}/{number}", "{yy}{month}/{number}", "20{yy}/{number}"]
    for _ in range(25):
        change = {
            "pattern": chance.choice(patterns),
            "width": 1,
            "yearlyRestart": chance.random() < 0.8,
            "yearStartMonth": chance.choice([1, 4, 10]),
            "nextNumber": chance.choice([None, chance.randint(1, 30)]),
        }
        await office.api.call("saveSeries", input=INVOICES | change)
        await office.load(f"{chance.randint(2024, 2026)}/{chance.randint(1, 30)}")
        day = dt.date(chance.randint(2025, 2026), chance.randint(1, 6), 1)
        if (number := await office.invoice(str(day))) == UNKNOWN:
            month = (await office.api.call("series", "yearStartMonth"))[-1].yearStartMonth
            await office.set(year=day.year - (day.month < month), nextNumber=chance.randint(1, 30))
            number = await office.invoice(str(day))
        made.append(number)
    assert len(set(made) - {UNKNOWN}) == 25


@pytest.mark.parametrize(
    "pattern",
    ["{number}{year}", "{branch}{yy}-{number}{month}", "{month}{number}{yy}-{branch}", "{yy}{number}{year}"],
)
def test_a_series_knows_its_own_numbers(pattern):
    chance = random.Random(pattern)
    for _ in range(200):
        day = dt.date(2020, 1, 1) + dt.timedelta(chance.randrange(4_000))
        series = SeriesRow("A", "Invoice", pattern, chance.randint(1, 4), 1, True, chance.randint(1, 12))
        start = series.starts[numbering.period(series, day)] = chance.randint(2, 3_000)
        last, coming = numbering.numbers(
            series, range(start - 1, start + 1), day, chance.choice(["N", "1-2"])
        )
        assert (numbering.could_issue(series, last), numbering.could_issue(series, coming)) == (False, True)

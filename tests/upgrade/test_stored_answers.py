"""An upgraded installation answers as the release did."""

import json
from unittest.mock import ANY

import pytest

from tests.support.builders import codes
from tests.upgrade.release import FIRST, SECOND


def in_lines(answer):
    """So that a failure shows the one field that differs."""
    return json.dumps(answer, indent=1, sort_keys=True)


def as_told_today(name, answer):
    """The release had a row for each tax over net. Today's summary has one for them all, which is last."""
    if name != "taxing: summary":
        return answer
    euros, *others = answer
    rated = [row for row in euros.taxByRate if row.name != "VAT"]
    unrated = [row for row in euros.taxByRate if row.name == "VAT"]
    added = {key: str(sum(getattr(row, key) for row in unrated)) for key in ("netAmount", "taxAmount")}
    return [{**euros, "taxByRate": [*rated, {**unrated[0], **added, "percent": "15.13"}]}, *others]


async def assert_same_answers(site, release, exchanges):
    assert exchanges
    for name, asked in exchanges.items():
        answer = await release.client(site, asked.user).ask(asked.query, **asked.variables)
        assert in_lines(answer) == in_lines(as_told_today(name, asked.answer)), name


@pytest.mark.parametrize(
    ("release", "used_key", "saved_again"),
    [(FIRST, "records", [FIRST.facts.savedOrder]), (SECOND, "march", SECOND.facts.savedAgain)],
    ids=["0.1.0", "0.2.0"],
)
async def test_everything_reads_the_same_and_repeats_write_nothing(as_dumped, release, used_key, saved_again):
    api, recorded = release.client(as_dumped), release.recorded
    await assert_same_answers(as_dumped, release, recorded.readings)

    await assert_same_answers(as_dumped, release, recorded.replays)
    assert codes((await api.try_submit(key=used_key, allMatching={})).errors) == ["SUBMISSION_KEY_REUSED"]
    await api.save(*saved_again)
    await assert_same_answers(as_dumped, release, recorded.readings)


async def test_a_revoked_key_stays_so(as_dumped):
    assert await FIRST.client(as_dumped, "revoked").error_of("viewer", "role") == ("UNAUTHENTICATED", ANY)

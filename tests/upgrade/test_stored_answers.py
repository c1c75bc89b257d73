"""An upgraded installation answers as the release did."""

import json
from unittest.mock import ANY

import pytest

from tests.support.builders import codes
from tests.upgrade.release import FIRST, SECOND


def in_lines(answer):
    """So that a failure shows the one field that differs."""
    return json.dumps(answer, indent=1, sort_keys=True)


async def assert_same_answers(site, release, exchanges):
    assert exchanges
    for name, asked in exchanges.items():
        answer = await release.client(site, asked.user).ask(asked.query, **asked.variables)
        assert in_lines(answer) == in_lines(asked.answer), name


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

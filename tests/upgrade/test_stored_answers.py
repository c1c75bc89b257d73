"""An upgraded installation answers as the release did."""

import json
from unittest.mock import ANY

from tests.support.builders import codes
from tests.upgrade.release import RECORDED, client


def in_lines(answer):
    """So that a failure shows the one field that differs."""
    return json.dumps(answer, indent=1, sort_keys=True)


async def assert_same_answers(site, exchanges):
    assert exchanges
    for name, asked in exchanges.items():
        answer = await client(site, asked.user).ask(asked.query, **asked.variables)
        assert in_lines(answer) == in_lines(asked.answer), name


async def test_everything_reads_the_same_and_repeats_write_nothing(as_dumped):
    api = client(as_dumped)
    await assert_same_answers(as_dumped, RECORDED.readings)
    assert await client(as_dumped, "revoked").error_of("viewer", "role") == ("UNAUTHENTICATED", ANY)

    await assert_same_answers(as_dumped, RECORDED.replays)
    assert codes((await api.try_submit(key="records", allMatching={})).errors) == ["SUBMISSION_KEY_REUSED"]
    await api.save(RECORDED.facts.savedOrder)
    await assert_same_answers(as_dumped, RECORDED.readings)

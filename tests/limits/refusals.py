"""What the answer to too much input must look like."""

import re


def assert_past_limit(error, limit):
    code, message = error
    assert code == "LIMIT_EXCEEDED" and re.search(rf"limit (is|of) {limit}\b", message), error


async def past_limit(client, mutation, limit, **arguments):
    (error,) = (await client.call(mutation, **arguments)).errors
    assert_past_limit((error.code, error.message), limit)

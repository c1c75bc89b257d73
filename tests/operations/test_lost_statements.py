"""A pooler that passes settings on still loses prepared statements. tests/e2e has a real one."""

import pytest

from db.core.errors import DatabaseUnavailable


async def test_a_session_that_loses_its_prepared_statements_names_a_pooler_as_the_cause(site):
    with pytest.raises(DatabaseUnavailable) as caught:
        async with site.db.transaction() as tx:
            await tx.fetch("select 1", ())
            await tx.command("deallocate all")
            await tx.fetch("select 1", ())

    assert "transaction pooler" in str(caught.value.__cause__)

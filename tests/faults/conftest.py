import pytest

from tests.faults.harness.shop import open_shop


@pytest.fixture
async def shop(tmp_path):
    async with open_shop(tmp_path, lambda cluster: cluster.create_tenant()) as opened:
        await opened.ledger.open_stock()
        yield opened

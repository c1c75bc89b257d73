"""`./run odoo`: the example client, built as a wheel, between a real Batchwright and a real Odoo."""

import asyncio
import sys

import pytest
from hatchling.builders.wheel import WheelBuilder

from bench.baselines.odoo import HOME, install
from cli.embedded import PostgresServer
from tests.odoo.server import DATABASE, OdooServer
from tests.odoo.shop import Shop
from tests.support.builders import BRANCH, COMPANY
from tests.support.repository import ROOT

EXAMPLE = ROOT / "examples/odoo"


def pytest_addoption(parser):
    parser.addoption("--orders", type=int, default=200, help="how many orders go through the crashes")


@pytest.fixture(scope="session")
def odoo_postgres():
    install()
    server = PostgresServer(HOME / "postgres")
    server.start()
    yield server
    server.stop()


@pytest.fixture
async def odoo(odoo_postgres, tmp_path):
    server = OdooServer(odoo_postgres, tmp_path)
    server.make_database()
    try:
        async with server.http:
            await server.start()
            yield server
    finally:
        server.kill()


@pytest.fixture
async def shop(odoo):
    return await Shop(odoo).open()


class ExampleClient:
    def __init__(self, environment):
        self._environment, self.processes = environment, []

    async def start(self, *options, **settings):
        command = [sys.executable, "-P", "-m", "batchwright_odoo", "--company", COMPANY, "--branch", BRANCH]
        started = asyncio.create_subprocess_exec(
            *command, *options, env=self._environment | settings, stderr=asyncio.subprocess.PIPE
        )
        self.processes.append(await started)
        return self.processes[-1]

    async def run(self, *options, exit_code=0, **settings):
        """One round. Returns its log."""
        process = await self.start(*options, **settings)
        log = (await process.communicate())[1].decode()
        assert process.returncode == exit_code and "Traceback" not in log, log
        return log


@pytest.fixture
async def client(site, api, odoo, tmp_path):
    (wheel,) = WheelBuilder(str(EXAMPLE)).build(directory=str(tmp_path), versions=["standard"])
    operator = await site.user(api, name="odoo", scopes=[{"company": COMPANY}])
    ours = {"PYTHONPATH": wheel, "BATCHWRIGHT_URL": site.url, "BATCHWRIGHT_API_KEY": operator.key}
    key = await odoo.new_user("batchwright", "group_sale_manager", "group_account_manager")
    made = ExampleClient(ours | {"ODOO_URL": odoo.url, "ODOO_DATABASE": DATABASE, "ODOO_API_KEY": key})
    yield made
    for process in made.processes:
        if process.returncode is None:
            process.kill()
        await process.wait()

import asyncio
import logging

import httpx
import pytest
import uvicorn

from graph.transport.settings import UVICORN_OPTIONS, TransportSettings
from tests.support.site import eventually
from tests.transport.sample_api import World, create_app
from tests.transport.sample_client import Api


@pytest.fixture
def transport_settings():
    """A test changes settings by parametrizing this."""
    return {}


@pytest.fixture
async def sample(transport_settings, caplog):
    world = World()
    settings = TransportSettings(**{"credential_check_seconds": 0.05, **transport_settings})
    server = uvicorn.Server(
        uvicorn.Config(create_app(world, settings), port=0, log_config=None, **UVICORN_OPTIONS)
    )
    serving = asyncio.create_task(server.serve())
    await eventually(lambda: server.started)
    async with httpx.AsyncClient(
        base_url=f"http://127.0.0.1:{server.servers[0].sockets[0].getsockname()[1]}",
        headers={"authorization": "Bearer north"},
        timeout=30,
        trust_env=False,
        verify=False,  # loading certificates takes longer than most of these tests
    ) as http:
        yield Api(world, http)
    server.should_exit = True
    await serving
    assert [
        record
        for record in caplog.get_records("call")
        if record.levelno >= logging.ERROR and record.name.startswith(("uvicorn", "asyncio"))
    ] == []

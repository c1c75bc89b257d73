"""Real PostgreSQL and Redis, started once a run. Each test begins with them empty and ends with an audit."""

import asyncio

import pytest
import structlog

from cli.embedded import embedded_servers
from db.invariants import audit
from db.migrate import migrate
from db.tables import metadata

# So that an assertion in a shared step shows its values too. It must come before any of them is imported.
pytest.register_assert_rewrite("tests")

from tests.mail.inbox import Inbox  # noqa: E402
from tests.support.gate import Gate  # noqa: E402
from tests.support.site import open_site  # noqa: E402

# The default renderer takes a second over each traceback.
structlog.configure(
    processors=[structlog.processors.format_exc_info, structlog.processors.KeyValueRenderer()]
)


@pytest.fixture(scope="session")
def urls(tmp_path_factory):
    with embedded_servers(tmp_path_factory.mktemp("servers")) as started:
        asyncio.run(migrate(started.database_url))
        yield started


@pytest.fixture
def settings():
    """Override it to give the site other settings."""
    return {}


@pytest.fixture
async def site(urls, settings, request):
    async with open_site(urls, **settings) as opened:
        await opened.script("".join(f"delete from {t.name};" for t in reversed(metadata.sorted_tables)))
        await opened.db.signals.redis.flushall()
        yield opened
        if not request.node.get_closest_marker("corrupts_data"):
            assert await audit(opened.db) == []


@pytest.fixture
async def api(site):
    """The admin of the tenant "main"."""
    return await site.tenant("main")


@pytest.fixture
def gate(tmp_path):
    held = Gate(tmp_path)
    yield held
    held.open()


@pytest.fixture
async def inbox():
    started = await Inbox().start()
    yield started
    started.stop()

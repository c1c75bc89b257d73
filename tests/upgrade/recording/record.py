"""Uses a release, then writes its database and its answers. Start it with record.sh.

This folder imports the release's modules, not today's, so a rename must leave it alone.
"""

import asyncio
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from questions import readings
from recorder import Recorder
from story import SETTINGS, audit, tell

from cli.embedded import embedded_servers
from cli.embedded.binaries import find_postgres
from db.migrate import migrate
from tests.support.site import open_site

RELEASED = Path(sys.argv[1])


def dump(url):
    """Without comments and psql's own commands, so that any driver can run it."""
    command = [find_postgres(None, 15) / "pg_dump", "--no-owner", "--no-acl", "--rows-per-insert=1000", url]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return "".join(f"{line}\n" for line in lines if line and not line.startswith(("--", "\\")))


def one_entry_a_line(sections):
    def entries(section):
        return ",\n".join(f"{json.dumps(name)}: {json.dumps(value)}" for name, value in section.items())

    return "{" + ",\n".join(f'"{name}": {{\n{entries(each)}\n}}' for name, each in sections.items()) + "}\n"


async def record(urls):
    await migrate(urls.database_url)
    async with open_site(urls, **SETTINGS) as site:
        recorder = Recorder(site)
        await tell(recorder)
        assert await audit(site.db) == []
        recorder.facts["dumpedAt"] = (await site.sql("select now()"))[0][0].isoformat()
        (RELEASED / "dump.sql").write_text(dump(urls.database_url))
        answers = await recorder.answers([reading async for reading in readings(recorder)])
        sections = {"facts": recorder.facts, "keys": recorder.keys, **answers}
        (RELEASED / "answers.json").write_text(one_entry_a_line(sections))


with tempfile.TemporaryDirectory() as folder, embedded_servers(Path(folder)) as started:
    asyncio.run(record(started))

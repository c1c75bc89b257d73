import asyncio
import os
import subprocess

import pytest

from tests.support.site import COMMAND


class Terminal:
    """Runs the real command, knowing only what a user would: an address and a key."""

    def __init__(self, url, key):
        self.settings = {"url": url, "api_key": key}
        self.processes = []

    def start(self, *arguments, stream=subprocess.PIPE, **settings):
        given = {f"BATCHWRIGHT_{name.upper()}": value for name, value in (self.settings | settings).items()}
        environment = os.environ | given | {"NO_PROXY": "127.0.0.1", "TERM": "xterm"}
        command = [*COMMAND, *map(str, arguments)]
        self.processes.append(
            subprocess.Popen(command, env=environment, stdout=stream, stderr=stream, text=True)
        )
        return self.processes[-1]

    async def finish(self, process):
        out, err = await asyncio.to_thread(process.communicate)
        assert "Traceback" not in (err or "")
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    async def run(self, *arguments, code=0, **settings):
        result = await self.finish(self.start(*arguments, **settings))
        assert result.returncode == code, result.stderr
        return result


@pytest.fixture
def terminal(api):
    opened = Terminal(api.site.url, api.key)
    yield opened
    for process in opened.processes:
        process.kill()
        process.wait()

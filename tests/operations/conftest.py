import json
import subprocess

import httpx
import pytest

from tests.support.site import COMMAND, environment, eventually


class Process:
    """A `batchwright` process with metrics, whose log can be read as it runs."""

    def __init__(self, site, log_file, arguments, settings):
        self._site, self._log_file = site, log_file
        env = environment(site.urls, metrics_port=0, **settings)
        with log_file.open("w") as log:
            self.process = subprocess.Popen([*COMMAND, *arguments], env=env, stderr=log)

    @property
    def log(self):
        return [json.loads(line) for line in self._log_file.read_text().split("\n")[:-1]]

    async def logged(self, event):
        return (await eventually(lambda: [each for each in self.log if each["event"] == event], 90))[-1]

    async def port(self, event="serving"):
        """The process chooses it, since one that was free before it started may be taken by then."""
        return (await self.logged(event))["port"]

    async def metrics_with(self, name):
        """Once that one is above zero."""

        async def read():
            metrics = await self.metrics()
            return metrics.get(name) and metrics

        return await eventually(read, 90)

    async def metrics(self):
        port = await self.port("serving_metrics")
        async with httpx.AsyncClient(trust_env=False, verify=False, timeout=60) as http:
            text = (await http.get(f"http://127.0.0.1:{port}/metrics")).text
        samples = (line.rsplit(" ", 1) for line in text.splitlines() if line.startswith("batchwright_"))
        return {name.removeprefix("batchwright_"): float(value) for name, value in samples}


@pytest.fixture
def start(site, tmp_path):
    started = []

    def start(*arguments, **settings):
        started.append(Process(site, tmp_path / f"{len(started)}.log", arguments, settings))
        return started[-1]

    yield start
    for each in started:
        each.process.kill()
        each.process.wait()

import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager

import httpx

from tests.support.site import COMMAND

QUERY = '{ batches { nodes { number status succeededLines } } documents(kind: "Invoice") { totalCount } }'


def running():
    """Each live process's id, with its parent's and its command line."""
    listing = subprocess.check_output(["ps", "-Awwo", "pid=,ppid=,stat=,args="], text=True)
    rows = (row.split(maxsplit=3) for row in listing.splitlines())
    return {int(pid): (int(parent), command) for pid, parent, state, command in rows if state[0] != "Z"}


def family(demo_id, data_dir):
    """The demo, the servers on its folder, and all their descendants."""
    processes = running()
    found = {demo_id} | {pid for pid, (_, command) in processes.items() if str(data_dir) in command}
    while children := {pid for pid, (parent, _) in processes.items() if parent in found} - found:
        found |= children
    return found


@contextmanager
def demo(data_dir):
    """What it printed, and the answer to QUERY at the printed address. It ends as by Ctrl-C."""
    command = [*COMMAND, "demo", "--port", "0", "--data-dir", str(data_dir)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            printed = ""
            while "Ctrl-C" not in printed:
                text = process.stdout.readline()
                assert text, printed
                printed += text
            url, key = (re.search(rf"^{name} +(\S+)", printed, re.MULTILINE)[1] for name in ("API", "Key"))
            started = family(process.pid, data_dir)
            assert len(started) >= 3
            headers = {"Authorization": f"Bearer {key}"}
            yield (
                printed,
                httpx.post(url, json={"query": QUERY}, headers=headers, trust_env=False, timeout=60),
            )
        finally:
            os.killpg(process.pid, signal.SIGINT)
        assert process.wait() == 0
    deadline = time.monotonic() + 60
    while left := started & running().keys():
        assert time.monotonic() < deadline, left
        time.sleep(0.05)


def test_the_demo_converts_a_batch_stops_cleanly_and_keeps_its_data(tmp_path):
    with demo(tmp_path / "data") as (printed, response):
        first = response.json()["data"]
        (batch,) = first["batches"]["nodes"]
        assert f"{batch['number']} {batch['status']}" in printed
        assert batch["status"].startswith("COMPLETED")
        assert batch["succeededLines"] >= first["documents"]["totalCount"] > 0

    with demo(tmp_path / "data") as (printed, response):
        assert "still here" in printed
        assert response.json()["data"] == first

"""Which commands there are, and what starting one loads."""

import subprocess
import sys

import typer

from cli import main, server_main
from tests.support.repository import ROOT


def packages_loaded_by(module):
    script = f"import sys, {module}; print(*{{name.partition('.')[0] for name in sys.modules}})"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_the_client_loads_none_of_the_server():
    assert not {"db", "domain", "graph", "jobs", "sqlalchemy", "pydantic"} & packages_loaded_by("cli.main")


def test_a_worker_loads_none_of_the_api():
    assert not {"graphql", "strawberry", "uvicorn"} & packages_loaded_by("cli.server_main")


def test_every_command_is_listed_and_documented_with_its_flags():
    listed, of_server = (typer.main.get_command(each.app).commands for each in (main, server_main))
    assert main.SERVER_COMMANDS.keys() == of_server.keys()

    manual = (ROOT / "docs/command-line.md").read_text()
    for name, command in (listed | of_server).items():
        assert f"batchwright {name}" in manual
        flags = [flag for each in command.params for flag in each.secondary_opts or each.opts]
        assert [flag for flag in flags if flag.startswith("--") and flag not in manual] == []

"""Running the npm tools and scripts of this folder."""

import subprocess

from tests.support.repository import ROOT

E2E = ROOT / "tests/e2e"


def run(*command, given=None):
    """Its output. It must succeed."""
    done = subprocess.run(command, cwd=ROOT, input=given, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def tool(name, *arguments):
    return run(E2E / "node_modules/.bin" / name, *arguments)


def script(name):
    return ["node", E2E / "scripts" / name]

"""The first release, installed from this repository's history with the dependencies that it locked."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import AbstractAsyncContextManager
from functools import cache
from pathlib import Path

from bench.installation import ROOT, Installation, Options, Program, installation

COMMIT = "f48f27b"


def released_installation(options: Options) -> AbstractAsyncContextManager[Installation]:
    """On servers of its own. The same seed gives it the same orders as an installation of this tree."""
    return installation(options, _program())


@cache
def _program() -> Program:
    tree = Path(tempfile.mkdtemp(prefix="batchwright-release-"))
    atexit.register(shutil.rmtree, tree)
    archive = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True)
    if archive.returncode:
        sys.exit(f"This benchmark needs a git clone whose history has the commit {COMMIT}.")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=tree, check=True)
    uv = shutil.which("uv") or str(ROOT / ".uv/bin/uv")  # where ./run puts it
    subprocess.run(
        [uv, "sync", "--quiet", "--frozen", "--no-dev", "--python", sys.executable],
        cwd=tree,
        env=os.environ | {"UV_PROJECT_ENVIRONMENT": str(tree / ".venv")},
        check=True,
    )
    return Program(tree, tree / ".venv/bin/python")

"""The system account that PostgreSQL runs as, since it refuses to run as root."""

import os
import pwd
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from cli.embedded.errors import EmbeddedError


def is_root() -> bool:
    return os.geteuid() == 0


def as_postgres_account() -> dict[str, Any]:
    """Options for `subprocess` that drop root, and keep the user's PG* variables and locale out."""
    options: dict[str, Any] = {"cwd": "/", "env": {"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"}}
    if is_root():
        account = _unprivileged_account()
        options |= {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    return options


@contextmanager
def handed_over(folder: Path) -> Iterator[tuple[str, int]]:
    """Give a folder to the account. Yields the path it reaches it by, and a descriptor it must inherit."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        if is_root():
            account = _unprivileged_account()
            if folder.stat().st_uid != account.pw_uid:
                subprocess.run(["chown", "-R", f"{account.pw_uid}:{account.pw_gid}", folder], check=True)
            # This path leads straight to the folder, so its parents, such as /root, can stay closed.
            yield f"/proc/self/fd/{descriptor}", descriptor
        else:
            yield str(folder), descriptor
    finally:
        os.close(descriptor)


def _unprivileged_account() -> pwd.struct_passwd:
    if sys.platform == "linux":
        for name in ("postgres", "nobody"):
            with suppress(KeyError):
                return pwd.getpwnam(name)
    raise EmbeddedError(
        "As root, the embedded PostgreSQL needs Linux and an account named postgres or nobody. "
        "Run Batchwright as an ordinary user."
    )

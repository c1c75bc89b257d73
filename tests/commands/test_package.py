"""What an installed Batchwright tells its users and their type checkers."""

import subprocess
import tomllib
import zipfile

from hatchling.builders.wheel import WheelBuilder

from tests.support.repository import ROOT
from tests.support.site import COMMAND


def test_version_prints_the_version_of_the_package():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]

    printed = subprocess.check_output([*COMMAND, "--version"], text=True)

    assert printed == f"batchwright {version}\n"


def test_the_wheel_marks_as_typed_the_packages_that_a_plug_in_imports(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])

    with zipfile.ZipFile(wheel) as archive:
        assert {"db/py.typed", "domain/py.typed"} <= set(archive.namelist())

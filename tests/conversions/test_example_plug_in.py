import subprocess
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from domain.conversions.actions import registry
from tests.batches.steps import finished
from tests.support.builders import line, order
from tests.support.repository import ROOT
from tests.support.site import COMMAND, environment

EXAMPLE = ROOT / "examples" / "plug_in"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Where the example's wheel is installed, beside a package whose action cannot be loaded."""
    (wheel,) = WheelBuilder(str(EXAMPLE)).build(directory=str(tmp_path), versions=["standard"])
    packages = tmp_path / "packages"
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(packages)
    broken = packages / "broken-1.dist-info"
    broken.mkdir()
    (broken / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (broken / "entry_points.txt").write_text("[batchwright.actions]\nbroken = missing:Action\n")
    monkeypatch.syspath_prepend(packages)
    registry.installed.cache_clear()
    yield packages
    registry.installed.cache_clear()


@pytest.fixture
def worker(urls, api, folder):
    env = environment(urls) | {"PYTHONPATH": str(folder)}
    with subprocess.Popen([*COMMAND, "worker"], env=env) as process:
        yield
        process.kill()


async def test_an_installed_package_adds_an_action_that_a_worker_runs(api, worker):
    assert await api.call("actions") == ["copy", "credit", "invoice", "receive", "tricky", "whole-packs"]
    await api.define(
        "sales.pack",
        sourceKind="SalesOrder",
        targetKind="PackingList",
        pendingQuantityField="pendingPackQuantity",
        actionName="whole-packs",
    )
    (source,) = await api.save(order("SO-1", line(12), line(20), line(5), attributes={"route": "R1"}))

    batch = await api.submit([source], conversion="sales.pack", options={"packSize": "6"})

    await finished(api, batch)
    results = await api.lines(batch)
    assert [(each.processedQuantity, each.reason) for each in results] == [
        (12, None),
        (18, "PARTLY_CONVERTED"),
        (0, "ACTION_REFUSED"),
    ]
    assert results[2].errorMessage == "SO-1 line 3 (TEA): A pack holds 6, and 5 would be left over."
    (made,) = await api.documents("PackingList")
    assert (made.number, made.netAmount, made.attributes) == ("PL-000001", 60, {"route": "R1", "packSize": 6})
    assert [each.available for each in await api.quantities(source, "sales.pack")] == [0, 2, 5]

"""What is remembered of a deleted document outlives changes to the model."""

import shutil
import subprocess
import sys

from tests.support.repository import ROOT

# Of the document below, as version 0.2.0 stored it.
STORED = "db2771d75a71d18f81d74688a45e328469025f922e0e136d8e542aee0a7335f4"

DIGESTS = """
import datetime as dt, sys
from decimal import Decimal as D
from db.model.codes import AdjustmentType
from db.model.documents import *
from domain.documents.saving.deletions import content_of

def order(**first_line):
    lines = [Line(number=n, item="TEA", quantity=D(n), unit_price=D("2.50"), unit="box") for n in (1, 2, 10)]
    for name, value in first_line.items():
        setattr(lines[0], name, value)
    shares = tuple(Share(tax_percent=D(rate), tax_category=None, amount=D(2)) for rate in (20, 5))
    return Document(
        kind="SalesOrder", number="SO-1", company="ACME", branch="NORTH", date=dt.date(2026, 3, 2),
        currency="GBP", buyer=Party(name="Buyer Ltd"), attributes={"stops": [2, 1]}, lines=lines,
        adjustments=tuple(Adjustment(type=each, reason="Why", shares=shares) for each in AdjustmentType),
        taxes=(DocumentTax(name="State", percent=D(6)), DocumentTax(name="City", amount=D(1))),
    )

print(*(content_of(order(**changes)).hex() for changes in eval(sys.argv[1])))
"""


def digests(tree, *changes):
    command = [sys.executable, "-c", DIGESTS, repr(changes)]
    return subprocess.check_output(command, cwd=tree, text=True).split()


def test_a_digest_is_the_stored_one():
    assert digests(ROOT, {}) == [STORED]


def test_new_fields_change_a_digest_only_where_they_are_used(tmp_path):
    for package in ("db", "domain"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("*.pyc", "*.typ"))
    model = tmp_path / "db/model/documents.py"
    text = model.read_text()
    # In the middle of a line, a header, a party, an adjustment, a share and a tax.
    for field in ("description", "account", "city", "percent", "net"):
        assert f"\n    {field}: " in text
        text = text.replace(f"\n    {field}: ", f"\n    before_{field}: bool | None = True\n    {field}: ")
    model.write_text(
        text.replace("before_percent: bool | None = True\n    percent: Decimal", "percent: Decimal")
    )

    unused, off, unknown = digests(tmp_path, {}, {"before_description": False}, {"before_description": None})

    assert unused == STORED
    assert len({unused, off, unknown}) == 3

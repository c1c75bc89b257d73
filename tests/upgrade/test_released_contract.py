"""What may not change, because installations and clients of a release rely on it."""

import hashlib

import pytest
from graphql import build_schema, find_breaking_changes

from tests.support.repository import ROOT, SCHEMA
from tests.upgrade.release import RELEASES


@pytest.mark.parametrize(
    ("count", "digest"),
    [
        (1, "55c551e864003089410b0b8a4e5a1d3e431823efd5227b8eda80a073f4d45143"),
        (15, "60c0acf479dddeed7e868b0f0ac60ff5a0fcc8a19e6e89a6c6d0632a2a55df60"),
    ],
    ids=["0.1.0", "0.2.0"],
)
def test_the_released_migrations_are_unchanged(count, digest):
    released = sorted((ROOT / "db/migrations/versions").glob("0*.py"))[:count]
    is_unchanged = digest == hashlib.sha256(b"".join(each.read_bytes() for each in released)).hexdigest()
    assert is_unchanged, "Installations have already run these. Undo the edit, and add a new migration."


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.version)
def test_the_schema_breaks_no_client_of_a_release(release):
    assert [each.description for each in find_breaking_changes(build_schema(release.schema), SCHEMA)] == []

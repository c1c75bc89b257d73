"""What may not change, because installations and clients of the release rely on it."""

import hashlib

from graphql import build_schema, find_breaking_changes

from tests.support.repository import ROOT, SCHEMA
from tests.upgrade import release


def test_the_released_migration_is_unchanged():
    digest = hashlib.sha256((ROOT / "db/migrations/versions/0001_initial.py").read_bytes()).hexdigest()
    is_unchanged = digest == "55c551e864003089410b0b8a4e5a1d3e431823efd5227b8eda80a073f4d45143"
    assert is_unchanged, "Installations have already run 0001. Undo the edit, and add a new migration."


def test_the_schema_breaks_no_client_of_the_release():
    assert [each.description for each in find_breaking_changes(build_schema(release.SCHEMA), SCHEMA)] == []

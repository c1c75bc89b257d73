"""The checkout's own files."""

from pathlib import Path

from graphql import build_schema

ROOT = Path(__file__).parents[2]
SCHEMA = build_schema((ROOT / "schema.graphql").read_text())

"""What recording/record.sh kept of the release."""

from pathlib import Path

from tests.support.client import Client, parse

_FOLDER = Path(__file__).parent / "released"

DUMP = (_FOLDER / "dump.sql").read_text()
RECORDED = parse((_FOLDER / "answers.json").read_text())
SCHEMA = (_FOLDER / "schema.graphql").read_text()


def client(site, user="main"):
    """With the API key that the release gave to that user."""
    return Client(site, RECORDED["keys"][user])

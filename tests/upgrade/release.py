"""What recording/record.sh kept of each release."""

from pathlib import Path

from tests.support.client import Client, parse


class Release:
    def __init__(self, version):
        folder = Path(__file__).parent / "released" / version
        self.version = version
        self.dump = (folder / "dump.sql").read_text()
        self.recorded = parse((folder / "answers.json").read_text())
        self.facts = self.recorded.facts
        self.schema = (folder / "schema.graphql").read_text()

    def client(self, site, user="main"):
        """With the API key that the release gave to that user."""
        return Client(site, self.recorded["keys"][user])


FIRST, SECOND = RELEASES = Release("0.1.0"), Release("0.2.0")

import pytest

from domain.documents.saving.validation import check_document
from domain.exchange.imports.errors import FileRefusal
from domain.exchange.imports.options import ImportOptions
from domain.exchange.imports.reading.reader import read_documents
from domain.foundation.setup.kinds import Kinds

CONSTANTS = {"kind": "SalesOrder", "company": "ACME", "branch": "North", "currency": "GBP"}


class Files:
    """Writes a file and reads it back."""

    def __init__(self, folder):
        self.path = folder / "upload"

    def write(self, content):
        self.path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self.path

    def entries(self, content, constants=None, **options):
        options = ImportOptions(constants=CONSTANTS | (constants or {}), **options)
        with read_documents(self.write(content), options) as reading:
            entries = list(reading)
        assert len(entries) == reading.total
        return entries

    def documents(self, content, **options):
        entries = self.entries(content, **options)
        assert [problem for entry in entries for problem in entry.problems] == []
        return [entry.value for entry in entries]

    def priced(self, content, **options):
        return [check_document(each, Kinds([])).document for each in self.documents(content, **options)]

    def places(self, content, **options):
        problems = [problem for entry in self.entries(content, **options) for problem in entry.problems]
        return [(problem.row, problem.column, problem.document) for problem in problems]

    def notes(self, content, **options):
        with read_documents(self.write(content), ImportOptions(constants=CONSTANTS, **options)) as reading:
            return [(note.row, note.column, note.message) for note in reading.notes]

    def refusal(self, content, **options):
        with pytest.raises(FileRefusal) as raised:
            self.entries(content, **options)
        return raised.value


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    return Files(tmp_path_factory.mktemp("imports"))

"""Holding a chunk in the middle of its action, for as long as a test needs."""

from tests.support.site import eventually


class Gate:
    """Give an order `attributes=gate.attributes`, and its conversion the action `tricky`."""

    def __init__(self, folder):
        self._folder = folder
        self.attributes = {"trick": "wait", "gate": str(folder)}

    async def reached(self):
        await eventually((self._folder / "reached").exists)

    def open(self):
        (self._folder / "open").touch()

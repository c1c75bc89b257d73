"""The error that the embedded servers raise."""


class EmbeddedError(Exception):
    """An embedded server cannot run. The message is written for the user."""

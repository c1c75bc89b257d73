"""How printing says no."""


class PrintFailed(Exception):
    """There is no PDF. The message is for whoever asked for it."""

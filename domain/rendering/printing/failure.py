"""How printing says no."""


class PrintFailed(Exception):
    """There is no PDF. The message is for whoever asked for it."""


def failure(cause: object) -> PrintFailed:
    return PrintFailed(f"The PDF could not be made: {cause}")

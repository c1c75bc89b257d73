"""Steps that the tests of upgrades share."""


def released_part(value, released):
    """Without the fields that came later."""
    if isinstance(released, dict):
        return {name: released_part(value[name], each) for name, each in released.items()}
    if isinstance(released, list):
        return [released_part(*pair) for pair in zip(value, released, strict=True)]
    return value

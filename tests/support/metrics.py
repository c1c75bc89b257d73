"""Watching this process's metrics."""

from prometheus_client import REGISTRY


def counting(name, **labels):
    """Gives how much the counter has grown since this call."""

    def value():
        return REGISTRY.get_sample_value(f"batchwright_{name}_total", labels) or 0

    before = value()
    return lambda: value() - before

"""From a selection to a queued batch."""

"""From a selection to a queued batch, and previewing that."""

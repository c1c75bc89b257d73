"""Actions decide what a chunk of source records becomes."""

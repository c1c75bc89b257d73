"""Writing out what a batch did, or a period's documents and journal, as CSV or JSON Lines."""

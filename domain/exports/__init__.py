"""Writing out what a batch did, as CSV or JSON Lines."""

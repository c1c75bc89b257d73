"""Which rate each line bears, and which country's tax that is. All of it is pure."""

"""What things mean and what happens to them: rules as pure functions, and one file per use case."""

"""What a worker does with a batch that it has leased."""

"""What users do to a batch: cancel, pause, retry, void and delete."""

"""Converting: definitions, finding work, batches and schedules."""

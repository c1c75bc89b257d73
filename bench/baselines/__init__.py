"""What Batchwright is compared with."""

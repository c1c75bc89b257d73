"""Batches, from submission to their end."""

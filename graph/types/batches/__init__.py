"""Definitions, selections, batches and schedules."""

"""Repeating schedules."""

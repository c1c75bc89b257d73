"""Turning a Document into a file."""

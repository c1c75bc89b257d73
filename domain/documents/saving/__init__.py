"""Checking and storing the documents that callers give."""

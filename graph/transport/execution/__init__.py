"""Checking and running an operation, the same way for every protocol."""

"""Queries on what other systems have of our documents."""

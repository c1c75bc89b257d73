"""Queries on documents, their lines, their quantities and stock."""

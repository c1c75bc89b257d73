"""Queries on batches, their lines, submissions and job runs."""

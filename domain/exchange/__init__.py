"""Carrying documents in and out."""

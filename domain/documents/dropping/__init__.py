"""Dropping quantities, so that they are never converted, and restoring them."""

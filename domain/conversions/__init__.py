"""Conversion definitions, and the filters, options and actions that they name."""

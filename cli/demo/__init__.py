"""The demo: everything in one process, with sample data."""

"""Layouts: how the files of one shop or program are read."""

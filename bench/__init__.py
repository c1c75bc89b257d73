"""Benchmarks. Most figures are a ratio of two things measured in the same run."""

"""The worker: decides when things run, and leaves what they do to `domain`."""

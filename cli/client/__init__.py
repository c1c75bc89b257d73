"""The commands that are clients of the API. They import nothing of the server, so they start quickly."""

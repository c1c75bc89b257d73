"""The duties of a worker and of the server's operator."""

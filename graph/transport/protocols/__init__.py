"""How operations arrive and responses leave: HTTP, HTTP streams and WebSockets."""

"""Who may call: credentials, their rate limit, and the origins of WebSockets."""

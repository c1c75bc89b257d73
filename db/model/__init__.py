"""Plain values. Nothing here knows SQL, so the pure rules may import all of it."""

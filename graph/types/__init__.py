"""GraphQL types. They read rows directly: a field without a resolver is the row's attribute."""

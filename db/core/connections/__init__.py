"""Opening, lending and watching connections to PostgreSQL."""

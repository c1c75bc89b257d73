"""What an admin sets up: the tenant, its companies and series, and who may do what."""

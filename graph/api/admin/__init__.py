"""What an admin sets up: the tenant, its companies, series and webhooks, and who may do what."""

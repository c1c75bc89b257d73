"""Queries on what admins set up: tenants, companies, definitions, series, credentials and schedules."""

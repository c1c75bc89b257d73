"""Queries on events, and on the deliveries that tell the outside world of them."""

"""Saying what a change did, for the activity log. The transaction writes it as it commits."""

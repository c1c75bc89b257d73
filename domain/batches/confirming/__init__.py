"""Confirmations as senders give them, and what they leave."""

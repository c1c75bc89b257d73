"""What webhooks and e-mail share: the pace of attempts, and the waits between them."""

"""What webhooks and e-mail share: rounds of attempts, their pace, and the waits between them."""

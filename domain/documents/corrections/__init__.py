"""Orders that change after they are billed."""

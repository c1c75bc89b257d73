"""What every use case stands on: access, activity, set-up and the outbox."""

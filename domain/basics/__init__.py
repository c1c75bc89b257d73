"""What every layer uses: errors, limits, checks and days."""

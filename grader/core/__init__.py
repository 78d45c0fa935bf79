"""What every layer shares: errors, settings, seeds, records and results."""

"""What every other folder builds on: errors, notes, settings, limits and columns."""

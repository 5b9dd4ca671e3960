"""Models that were trained elsewhere: a user's function, or their score files."""

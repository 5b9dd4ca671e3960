"""What models and people hear in a generator's outputs."""

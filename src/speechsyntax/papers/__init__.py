"""Each paper's own values, its figures and its claims."""

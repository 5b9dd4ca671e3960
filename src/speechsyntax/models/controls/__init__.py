"""Scorers that can know no syntax."""

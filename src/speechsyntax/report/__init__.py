"""Figures, verdicts and the report, all made from tidy tables."""

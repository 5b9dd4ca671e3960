"""Score files, outcomes, intervals and verdicts. Nothing here knows a model."""

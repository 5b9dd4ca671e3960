"""Synthetic speech, written in the layouts of the real corpora."""

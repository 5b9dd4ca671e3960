"""Readers that turn a corpus into a segment table, and the split."""

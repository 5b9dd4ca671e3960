"""Annotation files, which say who speaks when in a recording. `readers/` has one file a format."""

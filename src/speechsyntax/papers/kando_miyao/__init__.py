"""Kando & Miyao: APC on child-directed speech and audiobooks, scored on BabySLM."""

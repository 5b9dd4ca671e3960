"""Audio, tables, whole files, and what the machine offers."""

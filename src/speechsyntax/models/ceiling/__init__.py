"""The ceiling: a recogniser, and then a text model."""

"""Discrete units found by k-means, and a language model over them."""

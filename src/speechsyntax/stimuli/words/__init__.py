"""Clips of single words, for the GANs and the twin languages."""

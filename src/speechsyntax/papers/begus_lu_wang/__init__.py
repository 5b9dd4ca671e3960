"""Beguš, Lu & Wang: GANs that hear single words, and say several."""

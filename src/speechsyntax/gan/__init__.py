"""ciwGAN and fiwGAN (Beguš, Lu & Wang)."""

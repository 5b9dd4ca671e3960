"""ciwGAN and fiwGAN: their networks, their training, and the sweep over their codes."""

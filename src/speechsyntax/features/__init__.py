"""Log-mel features and the store that holds them."""

"""Twin languages: plant a rule, train on it and on its opposite, and compare."""

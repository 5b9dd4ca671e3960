"""BabySLM's files, scorers, accuracies and intervals."""

"""The look that all figures share, and the figure that suits any scorers."""

"""The config's types, loading and messages, and the errors that users see."""

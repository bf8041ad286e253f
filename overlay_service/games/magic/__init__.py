"""The Magic pack."""

"""The user's folder of card pictures."""

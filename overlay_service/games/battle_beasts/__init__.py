"""The Battle Beasts pack."""

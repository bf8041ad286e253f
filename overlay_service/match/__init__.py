"""The state of a match as a fold over events, and what the public may see of it."""

"""The state of a match, as a fold over its events."""

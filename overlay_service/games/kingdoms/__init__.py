"""The Kingdoms pack."""

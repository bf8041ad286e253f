"""Draws the Aeternum proxy faces, the card back and the playmat."""

"""Draws the faces of the bundled card sets, the card back and the playmat."""

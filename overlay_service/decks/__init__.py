"""Decklists, in the formats that players hand in."""

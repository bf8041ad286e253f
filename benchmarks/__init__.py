"""Measurements of speed. Tests never time anything."""

"""Measurements of accuracy and speed. Tests never time anything."""

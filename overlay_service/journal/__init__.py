"""Matches on the disk: a SQLite file each, only ever added to."""

"""Seeded matches of the built-in games. They keep their own rules, so that the packs have something to be held to."""

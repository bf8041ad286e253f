"""The games that Tablecast knows by name."""

"""From pixels to sightings of cards. Knows no game."""

"""From sightings to physical cards and what happens to them. Knows no game."""

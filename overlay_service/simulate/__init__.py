"""A scripted match, filmed by a simulated overhead camera."""

"""From whatever an organiser arrives with, to a plain card folder."""

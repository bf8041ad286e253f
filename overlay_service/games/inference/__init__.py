"""From the table to the game. Each rule reads the state and proposes events; none enforces anything."""

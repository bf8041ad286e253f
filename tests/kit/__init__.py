"""What the tests share: films, processes, servers and a hand-made table."""

"""One table: the whole way from frames to a public view."""

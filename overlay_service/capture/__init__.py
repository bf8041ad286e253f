"""Cameras, streams and files, as frames."""

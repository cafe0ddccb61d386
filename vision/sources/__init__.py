"""Cameras, streams, videos and photos."""

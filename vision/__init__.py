"""Pixels to sightings: sources, locating, reading and steadiness. Internal to Kiebitz."""

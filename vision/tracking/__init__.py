"""Sightings over time: the table plane, tracks and hands."""

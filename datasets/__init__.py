"""Renderers and measurements. Run from a checkout; never installed."""

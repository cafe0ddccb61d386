"""Renderers and measurements. Run from a checkout; never installed."""

from vision import telemetry

telemetry.switch_off()

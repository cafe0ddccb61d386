"""Pixels to cards on a table. Internal to Kiebitz."""

from vision import telemetry

telemetry.switch_off()

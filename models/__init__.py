"""The scripts that train and export the shipped weights. Run from a checkout; never installed."""

from vision import telemetry

telemetry.switch_off()

"""Speed, measured by command. Run from a checkout; never installed."""

from vision import telemetry

telemetry.switch_off()

"""The application. Its public surface is the command line; the library is `referee`."""

from vision import telemetry

telemetry.switch_off()

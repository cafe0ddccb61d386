from vision import telemetry

telemetry.switch_off()

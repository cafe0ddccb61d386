"""Pixels to sightings: sources, locating, reading and steadiness. Internal to Kiebitz."""

import os

# ONNX Runtime reads this once, as it loads; its own switch comes too late to stop the telemetry.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

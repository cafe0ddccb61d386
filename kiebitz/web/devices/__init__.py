"""A browser as camera, microphone and voice: on the computer itself, or on a phone."""

from kiebitz.web.devices.gate import Devices

__all__ = ["Devices"]

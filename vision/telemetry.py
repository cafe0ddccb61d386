"""Switch off what our libraries would report to their makers."""

import os

# Each is read once, as its library loads. ONNX Runtime's own disable_telemetry_events() comes
# after it has written a device identifier and started its uploader.
SWITCHES = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    # Ultralytics, in training, sends its analytics only when it believes itself online.
    "YOLO_OFFLINE": "true",
}


def switch_off() -> None:
    os.environ.update(SWITCHES)

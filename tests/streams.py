"""A live MJPEG stream on loopback."""

import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import cv2


@contextmanager
def mjpeg_server(*connections):
    """Each connection is a function that yields pictures, or bytes in their place.

    For None, and once all are used up, the server says that it is unavailable.
    """
    waiting = list(connections)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if not (pictures := waiting and waiting.pop(0)):
                self.send_error(503)
                return
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            with suppress(ConnectionError):
                for data in pictures():
                    if not isinstance(data, bytes):
                        data = cv2.imencode(".jpg", data)[1].tobytes()
                    head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(data)}\r\n"
                    self.wfile.write(head.encode() + b"\r\n" + data + b"\r\n")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()

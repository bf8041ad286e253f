"""Network cameras on loopback: MJPEG over HTTP, and H.264 over RTSP."""

import itertools
import re
import socketserver
import struct
import threading
import time
from contextlib import suppress
from fractions import Fraction

import av

from overlay_service.pictures import to_jpeg

_RATE = 20
_RTP_PAYLOAD_BYTES = 1400
_SDP = "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=table\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\n"


class NetworkCamera(socketserver.ThreadingTCPServer):
    """Sends whatever `picture` holds at the moment."""

    daemon_threads = True

    def __init__(self, scheme, picture):
        super().__init__(("127.0.0.1", 0), {"http": _Mjpeg, "rtsp": _Rtsp}[scheme])
        self.address = f"{scheme}://127.0.0.1:{self.server_address[1]}/table"
        self.picture = picture
        self._connection = 0
        self._stalled = threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.drop()
        self.shutdown()
        self.server_close()

    def drop(self):
        self._connection += 1

    def stall(self):
        """The open connection stays open and goes silent. A new one works."""
        self._stalled.set()

    def pictures(self):
        self._connection += 1
        mine, stalled = self._connection, threading.Event()
        self._stalled = stalled
        while mine == self._connection:
            if not stalled.is_set():
                yield self.picture
            time.sleep(1 / _RATE)


class _Handler(socketserver.StreamRequestHandler):
    def handle(self):
        with suppress(OSError):
            self.converse()

    def request_head(self):
        return b"".join(itertools.takewhile(bytes.strip, self.rfile)).decode()


class _Mjpeg(_Handler):
    def converse(self):
        self.request_head()
        self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n")
        for jpeg in map(to_jpeg, self.server.pictures()):
            self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(jpeg))
            self.wfile.write(jpeg + b"\r\n")


class _Rtsp(_Handler):
    def converse(self):
        while head := self.request_head():
            method, turn = head.split()[0], re.search(r"CSeq: *(\d+)", head)[1]
            rest = {
                "DESCRIBE": f"Content-Type: application/sdp\r\nContent-Length: {len(_SDP)}\r\n\r\n{_SDP}",
                "SETUP": "Session: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n\r\n",
            }.get(method, "\r\n")
            self.wfile.write(f"RTSP/1.0 200 OK\r\nCSeq: {turn}\r\n{rest}".encode())
            if method == "PLAY":
                return self._play()
        return None

    def _play(self):
        encoder = av.CodecContext.create("libx264", "w")
        encoder.height, encoder.width = self.server.picture.shape[:2]
        encoder.pix_fmt, encoder.time_base = "yuv420p", Fraction(1, _RATE)
        encoder.options = {"preset": "ultrafast", "tune": "zerolatency", "threads": "1"}
        sequence = itertools.count()
        for index, picture in enumerate(self.server.pictures()):
            frame = av.VideoFrame.from_ndarray(picture, format="bgr24")
            frame.pts = index
            units = re.split(b"\x00?\x00\x00\x01", b"".join(map(bytes, encoder.encode(frame))))
            payloads = [payload for unit in units if unit for payload in _fragments(unit)]
            for place, payload in enumerate(payloads, 1):
                last = 0x80 * (place == len(payloads))
                header = struct.pack("!BBHII", 0x80, 96 | last, next(sequence) % 65536, index * 90_000 // _RATE, 1)
                self.wfile.write(struct.pack("!cBH", b"$", 0, len(header + payload)) + header + payload)


def _fragments(unit):
    """RFC 6184: a unit that is too long for one packet travels as FU-A pieces."""
    if len(unit) <= _RTP_PAYLOAD_BYTES:
        yield unit
        return
    for start in range(1, len(unit), _RTP_PAYLOAD_BYTES):
        flags = 0x80 * (start == 1) | 0x40 * (start + _RTP_PAYLOAD_BYTES >= len(unit))
        yield bytes([unit[0] & 0xE0 | 28, flags | unit[0] & 0x1F]) + unit[start : start + _RTP_PAYLOAD_BYTES]

"""Claiming the port."""

import errno
import socket

from overlay_service.errors import InputError

HOST = "127.0.0.1"


def listen(port: int) -> socket.socket:
    """Done before anything slow, so that a taken port is reported at once."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        cause = "is in use, perhaps by another Tablecast" if error.errno == errno.EADDRINUSE else "cannot be used"
        raise InputError(f"Port {port} {cause}. Choose another with --port, or stop what holds it.") from None

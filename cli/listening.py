"""Opening a port."""

import socket


class PortInUse(Exception):
    pass


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise PortInUse(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another with --port."
        ) from None

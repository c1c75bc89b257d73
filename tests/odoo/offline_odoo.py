"""Odoo's own command, run in its virtualenv, with every connection that it might open refused."""

import runpy
import sys


def stay_offline(event, arguments):
    if event in ("socket.connect", "socket.sendto"):  # libpq is C, so PostgreSQL stays in reach
        raise OSError("the network is off")
    if event in ("socket.getaddrinfo", "socket.gethostbyname") and arguments[0] != "127.0.0.1":
        raise OSError("the network is off")


sys.addaudithook(stay_offline)
runpy.run_module("odoo", run_name="__main__")

"""Which addresses a webhook may be sent to. A tenant must not reach the operator's own network."""

import asyncio
import socket
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

Address = IPv4Address | IPv6Address
Networks = Sequence[IPv4Network | IPv6Network]

_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")
_ISATAP_MARKS = (b"\x00\x00\x5e\xfe", b"\x02\x00\x5e\xfe")
# Not public, though `is_global` says so in some or all versions of Python.
_SPECIAL = [
    ip_network("168.63.129.16/32"),  # Azure's services to its own machines
    ip_network("192.0.0.0/24"),  # protocol assignments
    ip_network("192.88.99.0/24"),  # 6to4 relays
    ip_network("2001::/23"),  # protocol assignments, with Teredo
    ip_network("2002::/16"),  # 6to4
    ip_network("3fff::/20"),  # documentation
]

# Its own threads, so that a slow name server holds up no connection to the database.
_LOOKUPS = ThreadPoolExecutor(64, "webhook-lookup")


class AddressRefused(Exception):
    def __init__(self) -> None:
        super().__init__(
            "The URL leads to a private, loopback or otherwise non-public address. The server's operator "
            "can allow its network with BATCHWRIGHT_WEBHOOK_ALLOWED_NETWORKS."
        )


def is_permitted(address: Address, allowed: Networks) -> bool:
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    return any(address in network for network in allowed) or _is_public(address)


def _is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        embedded = IPv4Address(address.packed[12:])
        if address in _NAT64:
            return _is_public(embedded)
        if address not in _GLOBAL_UNICAST:
            return False
        if address.packed[8:12] in _ISATAP_MARKS and not _is_public(embedded):
            return False
    return address.is_global and not address.is_multicast and not any(address in each for each in _SPECIAL)


def is_refused_literal(host: bytes, allowed: Networks) -> bool:
    """Whether the host is itself a refused address, in any spelling that the system reads."""
    try:
        found = socket.getaddrinfo(host, None, flags=socket.AI_NUMERICHOST)
    except socket.gaierror:
        return False
    return not is_permitted(ip_address(found[0][4][0]), allowed)


async def permitted_addresses(host: bytes, allowed: Networks) -> list[Address]:
    """Connect to one of these, never to the name: a second lookup could give another answer."""
    found = await asyncio.get_running_loop().run_in_executor(
        _LOOKUPS, socket.getaddrinfo, host, None, socket.AF_UNSPEC, socket.SOCK_STREAM
    )
    addresses = [ip_address(socket_address[0]) for *_, socket_address in found]
    if permitted := [address for address in addresses if is_permitted(address, allowed)]:
        return permitted
    raise AddressRefused

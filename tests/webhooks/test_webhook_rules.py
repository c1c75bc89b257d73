"""The address guard and the backoff, as pure functions: nothing here opens a connection."""

import datetime as dt
from ipaddress import ip_address, ip_network
from itertools import count, takewhile

from domain.exchange.webhooks.addresses import is_permitted, is_refused_literal
from domain.exchange.webhooks.policy import WebhookPolicy

NOT_PUBLIC_4 = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.7.7 172.31.0.1 192.0.0.100 192.0.2.1
    192.168.1.1 198.18.0.1 224.0.1.1 240.0.0.1 255.255.255.255"""
NOT_PUBLIC_6 = ":: ::1 fe80::1 fec0::1 fd00::1 ff0e::1 2001:db8::1 2001::1 2002:a00:1:: 64:ff9b:1::1"
EMBEDDINGS = ("", "::ffff:", "::", "::ffff:0:", "64:ff9b::", "2a00:1::5efe:", "2a00:1::200:5efe:")


def test_no_private_address_passes_in_any_form():
    embedded = [prefix + address for address in NOT_PUBLIC_4.split() for prefix in EMBEDDINGS]
    assert [each for each in embedded + NOT_PUBLIC_6.split() if is_permitted(ip_address(each), ())] == []


def test_public_addresses_pass():
    for address in ("11.22.33.44", "::ffff:11.22.33.44", "64:ff9b::11.22.33.44", "2a00:1::1"):
        assert is_permitted(ip_address(address), ())


def test_an_allowed_network_opens_only_itself():
    allowed = [ip_network("10.1.0.0/16"), ip_network("fd00::/64")]
    verdicts = {"10.1.2.3": True, "::ffff:10.1.2.3": True, "fd00::9": True, "10.2.0.1": False, "::1": False}
    assert {each: is_permitted(ip_address(each), allowed) for each in verdicts} == verdicts


def test_other_spellings_of_loopback_are_recognised():
    for host in (b"127.1", b"2130706433", b"0x7f.0.0.1", b"::ffff:7f00:1"):
        assert is_refused_literal(host, ())
    assert not is_refused_literal(b"partner.example", ())


def test_the_waits_double_and_span_three_days_whatever_the_first():
    for first in (0.01, 5, 3_600):
        waits = list(takewhile(bool, map(WebhookPolicy(backoff_seconds=first).wait_after, count(1))))
        assert [wait.total_seconds() for wait in waits[:2]] == [first, min(2 * first, 3_600)]
        assert dt.timedelta(days=3) <= sum(waits, dt.timedelta()) <= dt.timedelta(days=3, hours=1)

"""One HTTP request to an endpoint, bounded in time and in what is read of the answer."""

import asyncio
import datetime as dt
import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache

import httpx

from db.model.outbox import Outcome
from domain.exchange.webhooks.addresses import Address, AddressRefused, permitted_addresses
from domain.exchange.webhooks.policy import WebhookPolicy

EXCERPT_BYTES = 500
LONGEST_RETRY_AFTER_SECONDS = 86_400

_tls_context = cache(httpx.create_ssl_context)


async def post(url: str, headers: Mapping[str, str], content: bytes, policy: WebhookPolicy) -> Outcome:
    target = httpx.URL(url)
    try:
        async with asyncio.timeout(policy.timeout_seconds):
            *others, last = await permitted_addresses(target.raw_host, policy.allowed_networks)
            for address in others:
                with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                    return await _post_to(address, target, headers, content, policy.timeout_seconds / 4)
            return await _post_to(last, target, headers, content, None)
    except AddressRefused as refused:
        return Outcome(error=str(refused))
    except TimeoutError:
        return Outcome(error=f"No answer within {policy.timeout_seconds:g} seconds.")
    except socket.gaierror as error:
        return Outcome(error=f"The host name could not be looked up: {error.strerror}.")
    except (httpx.HTTPError, OSError) as error:
        return Outcome(error=f"The request failed: {str(error)[:EXCERPT_BYTES] or type(error).__name__}")


async def _post_to(
    address: Address,
    url: httpx.URL,
    headers: Mapping[str, str],
    content: bytes,
    connect_seconds: float | None,
) -> Outcome:
    request = httpx.Request(
        "POST",
        url.copy_with(host=str(address)),
        headers={**headers, "host": url.netloc.decode(), "accept-encoding": "identity"},
        content=content,
        # The certificate is still checked against the name.
        extensions={"sni_hostname": url.raw_host.decode(), "timeout": {"connect": connect_seconds}},
    )
    # A bare transport follows no redirect and knows no proxy.
    async with httpx.AsyncHTTPTransport(verify=_tls_context()) as transport:
        response = await transport.handle_async_request(request)
        try:
            if response.is_success:
                return Outcome(response.status_code)
            asked = retry_after(response.headers.get("retry-after", ""))
            return Outcome(response.status_code, await _error_text(response), asked)
        finally:
            await response.aclose()


def retry_after(header: str) -> dt.timedelta | None:
    """The header gives seconds or an HTTP date. Anything else, or a past time, asks for nothing."""
    try:
        if header.isdecimal():
            seconds = float(header)
        else:
            moment = parsedate_to_datetime(header)
            seconds = moment.replace(tzinfo=moment.tzinfo or dt.UTC).timestamp() - time.time()
    except (ValueError, OverflowError):
        return None
    return dt.timedelta(seconds=min(seconds, LONGEST_RETRY_AFTER_SECONDS)) if seconds > 0 else None


async def _error_text(response: httpx.Response) -> str:
    if response.is_redirect:
        return "The endpoint answered with a redirect, which is never followed. Give the final URL."
    if response.status_code == httpx.codes.GONE:
        return "The endpoint answered 410 Gone, so the webhook was switched off. Set active to go on."
    excerpt = await anext(response.aiter_raw(EXCERPT_BYTES), b"")
    said = excerpt.decode(errors="replace").replace("\0", "")
    return f"The endpoint answered {response.status_code}. {said}".strip()

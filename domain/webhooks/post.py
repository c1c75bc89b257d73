"""One HTTP request to an endpoint, bounded in time and in what is read of the answer."""

import asyncio
import socket
from collections.abc import Mapping
from contextlib import suppress
from functools import cache

import httpx

from db.deliveries import Outcome
from domain.webhooks.addresses import Address, AddressRefused, permitted_addresses
from domain.webhooks.policy import WebhookPolicy

EXCERPT_BYTES = 500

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
            return Outcome(response.status_code, None if response.is_success else await _complaint(response))
        finally:
            await response.aclose()


async def _complaint(response: httpx.Response) -> str:
    if response.is_redirect:
        return "The endpoint answered with a redirect, which is never followed. Give the final URL."
    excerpt = await anext(response.aiter_raw(EXCERPT_BYTES), b"")
    said = excerpt.decode(errors="replace").replace("\0", "")
    return f"The endpoint answered {response.status_code}. {said}".strip()

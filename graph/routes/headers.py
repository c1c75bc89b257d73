"""The headers that tell a browser how to treat a page or a file."""

from typing import Literal
from urllib.parse import quote

_CLOSED = (
    "default-src 'none'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
)


def page_headers(*policy: str) -> dict[str, str]:
    """Of a page that may call this server, and load only what `policy` adds."""
    return {
        "Content-Security-Policy": "; ".join((*_CLOSED, *policy)),
        "Cross-Origin-Opener-Policy": "same-origin",
        "Cross-Origin-Resource-Policy": "same-origin",
        "Permissions-Policy": "camera=(), geolocation=(), microphone=()",
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
        "X-Frame-Options": "DENY",
        "Cache-Control": "no-cache",  # checked by ETag, so an upgrade never mixes old modules with new
    }


def file_headers(name: str, how: Literal["inline", "attachment"] = "attachment") -> dict[str, str]:
    """Of a file with this name, which is written as RFC 6266 says."""
    quoted = quote(name, safe="")
    file_name = f'filename="{name}"' if quoted == name else f"filename*=utf-8''{quoted}"
    return {
        "Content-Disposition": f"{how}; {file_name}",
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }

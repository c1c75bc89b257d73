"""Whether a server's refusal is about one mail. Any other is an outage, since waiting loses nothing."""

import re

_THROTTLING = (421, 454)
_OF_A_MAILBOX = (450, 451, 452, 501, 550, 551, 552, 553)

_STATUS = re.compile(r"#?[45]\.(\d{1,3}\.\d{1,3})\b")  # RFC 3463, less its class
# Of the addressing statuses, 1.7 and 1.8 are the sender's, and Microsoft's 1.90 is its daily limit.
_RECIPIENTS_STATUS = re.compile(r"1\.([0-6]|10)")
_MAILBOX_STATUS = re.compile(r"2\.[0-2]|4\.1")
_TOO_LARGE = ("2.3", "3.4")

_ADDRESS = re.compile(r"\S+@\S+")
_OF_THE_SENDER = re.compile(r"\bsend(er|ing)\b", re.IGNORECASE)
_OF_THE_CLIENT = re.compile(r"\b(relay|auth|quota|limit|rate\b|too many|spam|block|blacklist)", re.IGNORECASE)


def is_about_recipient(code: int, text: str) -> bool:
    """Of the reply to RCPT, where many servers also give their verdict on the sender."""
    words = _ADDRESS.sub("", text)
    if code in _THROTTLING or _OF_THE_SENDER.search(words):
        return False
    if (status := _status(text)) is None:
        return code in _OF_A_MAILBOX and not _OF_THE_CLIENT.search(words)
    return bool(
        _RECIPIENTS_STATUS.fullmatch(status) or (code in _OF_A_MAILBOX and _MAILBOX_STATUS.fullmatch(status))
    )


def is_too_large(code: int, text: str) -> bool:
    """Of the reply to the content."""
    return code >= 500 and _status(text) in _TOO_LARGE


def _status(text: str) -> str | None:
    return found[1] if (found := _STATUS.match(text)) else None

"""A mail's bytes. They are all ASCII, so that any server carries them unchanged."""

import base64
import datetime as dt
import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.header import Header
from email.mime.application import MIMEApplication
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import format_datetime
from io import BytesIO

from db.model.documents import Document, Seller
from domain.exchange.mail import wording
from domain.rendering.e_invoices.files import File

LONGEST_NAME = 100
LONGEST_SUBJECT = 200

_BYTES_IN_LINE = 57  # of base64
_BYTES_AT_ONCE = 4_096 * _BYTES_IN_LINE
_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_PLAIN = re.compile(r"[A-Za-z0-9 '&-]+")


@dataclass(frozen=True, slots=True)
class Envelope:
    """Its addresses are in ASCII."""

    message_id: str
    sender: str
    recipients: str
    reply_to: str | None


def write(envelope: Envelope, document: Document, files: Sequence[File]) -> bytes:
    # The newer EmailMessage would decode what looks like an encoded word in a user's text, and obey it.
    message = MIMEMultipart(policy=policy.compat32.clone(linesep="\r\n"))
    seller_name = (document.seller or Seller()).name or document.company
    headers = {
        "From": _header("From", seller_name[:LONGEST_NAME], envelope.sender),
        "To": envelope.recipients,
        "Reply-To": envelope.reply_to,
        "Subject": _header("Subject", wording.subject(document)[:LONGEST_SUBJECT]),
        "Date": format_datetime(dt.datetime.now(dt.UTC)),
        "Message-ID": envelope.message_id,
        "Content-Language": document.language or "en",
        "Auto-Submitted": "auto-generated",
    }
    for name, value in headers.items():
        if value:
            message[name] = value  # type: ignore[assignment]
    message.attach(MIMEText(wording.body(document).replace("\n", "\r\n"), "plain", "utf-8"))
    # The library would need ten times a file's size to write it, so it writes a stand-in.
    stand_in = secrets.token_bytes(_BYTES_IN_LINE)
    for file in files:
        attachment = MIMEApplication(stand_in, file.media_type.partition("/")[2])
        attachment.add_header("Content-Disposition", "attachment", filename=file.name)
        message.attach(attachment)
    first, *others = message.as_bytes().split(_encoded(stand_in))
    output = BytesIO()
    output.write(first)
    for file, after in zip(files, others, strict=True):
        starts = range(0, len(file.content), _BYTES_AT_ONCE)
        output.writelines(_encoded(file.content[start : start + _BYTES_AT_ONCE]) for start in starts)
        output.write(after)
    return output.getvalue()


def _encoded(content: bytes) -> bytes:
    return base64.encodebytes(content).replace(b"\n", b"\r\n")


def _header(name: str, text: str, address: str | None = None) -> Header:
    """Text with any sign that means something in a header is encoded whole."""
    text = _BREAKS.sub(" ", text).strip()
    header = Header(text, "us-ascii" if _PLAIN.fullmatch(text) else "utf-8", 76, name)
    if address:
        header.append(f"<{address}>", "us-ascii")
    return header


def attachments_of(content: bytes) -> list[File]:
    parts = message_from_bytes(content, policy=policy.default).iter_attachments()
    return [File(part.get_filename() or "", part.get_content_type(), part.get_content()) for part in parts]


def attachment_of(content: bytes) -> File:
    """The document in its own format."""
    return attachments_of(content)[0]

"""Refusing to promise mail where no mail server is set up."""

from db.model.conversions import ConversionRow
from db.model.fields import Json
from domain.basics.errors import invalid
from domain.conversions import options


def require_mail_server(can_send: bool, *path: str) -> None:
    if not can_send:
        message = (
            "Nothing can be sent, since no mail server is set up. "
            "Whoever runs Batchwright must set BATCHWRIGHT_SMTP_URL and BATCHWRIGHT_SMTP_SENDER."
        )
        raise invalid(message, *path)


def check_send_option(definition: ConversionRow, chosen: Json, can_send: bool, *path: str) -> None:
    """`path` leads to the options."""
    if options.sends(definition, chosen):
        require_mail_server(can_send, *path, options.SEND.key)

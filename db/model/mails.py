"""What decides a mail's addresses."""

from dataclasses import dataclass

from db.model.documents import Party


@dataclass(slots=True)
class Origin:
    """A saved document that a made one goes back to, as it is now."""

    account: str | None
    buyer: Party
    was_rebilled: bool  # it, or a document in between


@dataclass(slots=True)
class Addressing:
    """A mail with its document's buyer, and with its account, company and orders as they are now."""

    mail_id: int
    chosen: str | None  # by whoever asked for it
    account: str | None
    buyer: Party
    has_own_email: bool  # from its order, and not from its account
    was_refused: bool  # for good, by the mail server, in any mail to its buyer
    has_account: bool  # whether one is stored under that code
    account_name: str | None
    account_email: str | None
    company_email: str | None
    origins: tuple[Origin, ...]  # in the order of the document's lines
    mailed_to: list[str] | None = None  # where it or its invoice has gone, when nobody chose

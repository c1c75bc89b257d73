"""Whom a document is mailed to."""

from db.model.documents import Party
from db.model.mails import Addressing, Origin
from domain.basics import address_lists
from domain.basics.checks import quoted
from domain.documents.buyers import are_several_people, has_identity, name_key, street_key, tax_id_key
from domain.exchange.mail.addresses import Unsendable, all_in_ascii


def recipients_of(mail: Addressing) -> str:
    """As the header lists them."""
    of_orders = [order.buyer.email for order in mail.origins if _names_the_buyer(order, mail)]
    # A document's own address is a copy of its account's or its order's, which may have been removed since.
    own = None if mail.has_account or of_orders else mail.buyer.email
    nameless = [order.buyer.email or mail.account_email for order in mail.origins if not order.buyer.name]
    if mail.buyer.email not in nameless or mail.buyer.email in (None, mail.account_email):
        of_orders = [] if are_several_people(nameless) else of_orders
    field = mail.chosen or _shown_or_last(of_orders, mail.buyer.email) or mail.account_email or own
    if not address_lists.split(field):
        raise Unsendable(f"There is no e-mail address. {_remedy(mail)}")
    return all_in_ascii(field)


def _remedy(mail: Addressing) -> str:
    if mail.has_account and name_key(mail.buyer.name) not in ("", name_key(mail.account_name)):
        # An address on an account that guests share would get all their documents.
        shown = f", such as the {mail.buyer.email} that it shows" if mail.buyer.email else ""
        return (
            f"Its buyer is named otherwise than the account {quoted(mail.account or '')}, "
            f"so send it to recipients of your choice{shown}."
        )
    owner = f"the account {quoted(mail.account)}" if mail.account else "its order"
    return f"Give {owner} one and send it again, or send it to recipients of your choice."


def _shown_or_last(addresses: list[str | None], shown: str | None) -> str | None:
    return shown if shown and shown in addresses else addresses[-1] if addresses else None


def _names_the_buyer(order: Origin, mail: Addressing) -> bool:
    """More must agree if the order may have changed hands: it was rebilled, or is no stored account's."""
    if order.account != mail.account or _differ_in_tax_id(order.buyer, mail.buyer):
        return False
    if mail.buyer.email and order.buyer.email == mail.buyer.email:
        return True
    name = name_key(mail.buyer.name)
    if name and has_identity(order.buyer):
        has_moved = street_key(order.buyer) != street_key(mail.buyer)
        is_guest = name_key(mail.account_name) != name and bool(street_key(mail.buyer))
        return name_key(order.buyer.name) == name and not (has_moved and (order.was_rebilled or is_guest))
    return not order.was_rebilled and name_key(order.buyer.name or (name and mail.account_name)) == name


def _differ_in_tax_id(one: Party, other: Party) -> bool:
    return len({tax_id_key(one), tax_id_key(other)} - {""}) > 1

"""Whom a document is mailed to."""

from db.model.documents import Party
from db.model.mails import Addressing, Origin
from domain.basics import address_lists
from domain.basics.checks import quoted
from domain.documents.buyers import has_identity, name_key, tax_id_key
from domain.exchange.mail.addresses import Unsendable, all_in_ascii


def recipients_of(mail: Addressing) -> str:
    """As the header lists them."""
    # A document's own address may be a copy of its account's, which someone has since removed.
    otherwise = mail.account_email if mail.has_account else mail.buyer.email
    field = mail.chosen or _of_orders(mail) or otherwise
    if not address_lists.split(field):
        owner = f"the account {quoted(mail.account)}" if mail.account else "its order"
        remedy = f"Give {owner} one and send it again, or send it to recipients of your choice."
        raise Unsendable(f"There is no e-mail address. {remedy}")
    return all_in_ascii(field)


def _of_orders(mail: Addressing) -> str | None:
    """Of several orders, the one whose address the document shows, or else the last."""
    addresses = [order.buyer.email for order in mail.origins if _names_the_buyer(order, mail)]
    if mail.buyer.email and mail.buyer.email in addresses:
        return mail.buyer.email
    return addresses[-1] if addresses else None


def _names_the_buyer(order: Origin, mail: Addressing) -> bool:
    if order.account != mail.account or _differ_in_tax_id(order.buyer, mail.buyer):
        return False
    is_shown = order.buyer.email == mail.buyer.email
    name = name_key(mail.buyer.name)
    if not name:  # nothing tells two such buyers apart, but an order that was rebilled may have changed hands
        return not name_key(order.buyer.name) and (is_shown or not order.was_rebilled)
    if has_identity(order.buyer):
        return name_key(order.buyer.name) == name
    return is_shown or name_key(mail.account_name) == name


def _differ_in_tax_id(one: Party, other: Party) -> bool:
    return len({tax_id_key(one), tax_id_key(other)} - {""}) > 1

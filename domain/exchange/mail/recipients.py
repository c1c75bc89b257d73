"""Whom a document is mailed to."""

from db.model.mails import Addressing, Origin
from domain.basics import address_lists
from domain.basics.checks import quoted
from domain.documents.buyers import Buyer, Likeness, buyer_of, compare, is_guest
from domain.exchange.mail.addresses import Unsendable, all_in_ascii


def recipients_of(mail: Addressing) -> str:
    """As the header lists them."""
    field = mail.chosen or _buyers_address(mail)
    if not address_lists.split(field):
        raise Unsendable(_why_none(mail))
    return all_in_ascii(field)


def _buyers_address(mail: Addressing) -> str | None:
    shown = mail.buyer.email
    orders = [order for order in mail.origins if order.account == mail.account]
    if shown and any(order.buyer.email == shown for order in orders):
        return shown
    # Any other is a copy of its account's, which may have been removed since.
    own = shown if mail.has_own_email or not mail.has_account else None
    theirs = [order.buyer for order in orders if _is_still_the_buyers(order, mail)]
    if not theirs:
        is_holder = mail.has_account and not is_guest(mail.buyer, mail.account_name)
        if not is_holder and any(_may_mend_the_address(order, mail) for order in orders):
            raise Unsendable(
                "Its order has another e-mail address by now, and other details that may be another "
                "buyer's. Send it to recipients of your choice."
            )
        return _unless_mended(mail, own) if own and not is_holder else mail.account_email
    if mail.account and not all(buyer.name for buyer in theirs):
        return _of_nameless(mail, own, {buyer.email for buyer in theirs if buyer.email})
    return theirs[-1].email or mail.account_email


def _unless_mended(mail: Addressing, own: str) -> str:
    """If an earlier mail went elsewhere, its order had mended the address before it named another buyer."""
    if others := [each for each in mail.mailed_to or () if each != all_in_ascii(own)]:
        raise Unsendable(
            f"It shows {own}, but an earlier mail for it went to {others[-1]}. "
            "Send it to recipients of your choice."
        )
    return own


def _of_nameless(mail: Addressing, own: str | None, given_since: set[str]) -> str | None:
    """Anyone may be behind an account's nameless order, so only an address that was refused is replaced."""
    if not (own and given_since):
        return mail.account_email
    if mail.was_refused and len(given_since) == 1:
        return given_since.pop()
    naming = f", or give the order the buyer's name {quoted(mail.buyer.name)}" if mail.buyer.name else ""
    raise Unsendable(
        "Its order names nobody and has another e-mail address by now, which may be another buyer's. "
        f"Send it to recipients of your choice{naming}."
    )


def _is_still_the_buyers(order: Origin, mail: Addressing) -> bool:
    """In doubt it is, unless it was rebilled or either names a guest. The address in question has no say."""
    now, then = _buyers(order, mail)
    if order.was_rebilled or any(is_guest(each.buyer, mail.account_name) for each in (order, mail)):
        return compare(now, then) is Likeness.SAME
    return compare(now._replace(name=now.name or then.name), then) >= Likeness.UNSURE


def _may_mend_the_address(order: Origin, mail: Addressing) -> bool:
    """It has a new one, and its buyer is not plainly another."""
    now, then = _buyers(order, mail)
    is_other_name_alone = now.street == then.street != "" and now.tax_id == then.tax_id
    is_alike = compare(now, then) is not Likeness.ANOTHER or is_other_name_alone
    return bool(order.buyer.email) and is_alike


def _buyers(order: Origin, mail: Addressing) -> tuple[Buyer, Buyer]:
    now, then = (buyer_of(each.account, each.buyer)._replace(email="") for each in (order, mail))
    return now, then


def _why_none(mail: Addressing) -> str:
    shown, account = mail.buyer.email, f"the account {quoted(mail.account or '')}"
    is_guests = mail.has_account and is_guest(mail.buyer, mail.account_name)
    if shown and (is_guests or (mail.has_account and mail.has_own_email)):  # a guest may give no name
        return (
            f"Its own e-mail address may no longer be its buyer's, and {account} has none. "
            f"Check, and send it to recipients of your choice, such as the {shown} that it shows."
        )
    if is_guests:  # an address on an account that guests share would get all their documents
        remedy = f"Its buyer is named otherwise than {account}, so send it to recipients of your choice."
    else:
        owner = account if mail.account else "its order"
        remedy = f"Give {owner} one and send it again, or send it to recipients of your choice."
    return f"There is no e-mail address. {remedy}"

"""Whom the model's documents are mailed to. An address starts with the name or the account that owns it."""

from tests.model.documents import ORDER


def recipient(books, made):
    addresses = [
        order.email for order, was_rebilled in _orders(books, made) if _is_for(order, made, was_rebilled)
    ]
    if made.email and made.email in addresses:
        return made.email
    own, of_account = None if addresses else made.email, books.addresses.get(made.account)
    nameless = {order.email or of_account for order, _ in _orders(books, made) if order.buyer is None}
    if len(nameless - {None}) > 1:
        addresses = []
    return (addresses and addresses[-1]) or books.addresses.get(made.account, own)


def _is_for(order, made, was_rebilled):
    is_named = order.buyer == made.buyer and not (made.buyer is None and was_rebilled)
    return order.account == made.account and (is_named or (made.email and order.email == made.email))


def _orders(books, document, was_rebilled=False):
    if document.kind == ORDER:
        return [(document, was_rebilled)]
    lines = [line.source for line in document.lines if books.exists(line.source)]
    return [
        found
        for source in dict.fromkeys(line.document for line in lines)
        for found in _orders(
            books, source, was_rebilled or any(_was_rebilled(books, x) for x in lines if x.document is source)
        )
    ]


def _was_rebilled(books, line):
    """Also by a credit note that is void by now."""
    credits = (each for each in books.documents if each.made_by and each.made_by.rebills)
    return any(credited.source.source is line for credit in credits for credited in credit.lines)

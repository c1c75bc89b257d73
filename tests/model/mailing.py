"""Whom the model's documents are mailed to. An address starts with the name or the account that owns it."""

from tests.model.documents import ORDER


def recipient(books, made):
    orders = [each for each in _orders(books, made) if each[0].account == made.account]
    if made.email and any(order.email == made.email for order, _ in orders):
        return made.email
    is_stored, of_account = made.account in books.addresses, books.addresses.get(made.account)
    own = None if (made.email or "").endswith("@account.example") else made.email
    addresses = [
        order.email
        for order, was_rebilled in orders
        if order.buyer == made.buyer and (made.buyer or not was_rebilled)
    ]
    if not addresses:
        # A name that was given or taken away may come with a mended address.
        may_be_mended = any(order.email and not (order.buyer and made.buyer) for order, _ in orders)
        if may_be_mended and (made.buyer or not is_stored):
            return None
        if own and (made.buyer or not is_stored):
            related = (made, made.original)
            return None if any(each in related and to != own for each, to in books.mailed) else own
        return of_account
    if made.account and not made.buyer:
        return None if own and any(addresses) else of_account
    return addresses[-1] or of_account


def _orders(books, document, was_rebilled=False):
    if document.kind == ORDER:
        return [(document, was_rebilled)]
    if document.is_from_return:
        return _orders(books, document.original)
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

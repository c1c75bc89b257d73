"""A document is never mailed to an address that was only ever given for a different person."""

import datetime as dt
from dataclasses import replace
from itertools import product
from random import Random

from db.model.documents import Party
from db.model.kinds import INVOICE, SALES_ORDER
from db.model.mails import Addressing, Origin
from db.model.setup import AccountRow
from db.model.sources import Source
from domain.documents.buyers import Likeness, buyer_of, compare, merging_key
from domain.documents.composing.terms import fill_in
from domain.exchange.mail.addresses import Unsendable
from domain.exchange.mail.recipients import recipients_of

# Each address starts with whose it is.
ACCOUNTS = {
    None: None,
    "UNSTORED": None,
    "CASH": AccountRow(name="Cash sales", email="account-old@x.example"),
    "NO-MAILBOX": AccountRow(name="Cash sales"),
    "NAMELESS": AccountRow(email="account-old@x.example"),
    "ANNS": AccountRow(name="Ann Lee", email="account-old@x.example"),
}
ANN = [
    Party(name, street, email=email)
    for name, street, email in product(["Ann Lee", None], ["1 Leeds Rd", None], ["ann-1@x.example", None])
]
MENDED = [
    Party(name, street, email=email)
    for name, street, email in product(
        ["Ann Lee", "ANN  lee", "Anne Lee", None],
        ["1 Leeds Rd", None],
        ["ann-1@x.example", "ann-2@x.example", None],
    )
]
BOB = [
    Party(name, street, email=email)
    for name, street, email in product(
        ["Bob Kim", "Bob Lee", "Lee", "Ann Lee Kim", "Ann Lee", None],
        ["9 Dover Rd", None],
        ["bob-1@x.example", None],
    )
]


def invoice_of(code, buyer):
    source = Source(SALES_ORDER, "SO-1", "ACME", "NORTH", dt.date(2026, 3, 2), "GBP")
    source.account, source.customer, source.buyer = code, ACCOUNTS[code], buyer
    fill_in(source, INVOICE)
    return source


def mailed_to(made, order, mailbox):
    account = ACCOUNTS[made.account]
    of_account = (True, account.name, mailbox) if account else (False, None, None)
    try:
        return recipients_of(
            Addressing(
                1, None, made.account, made.buyer, made.has_own_email, False, *of_account, None, (order,)
            )
        )
    except Unsendable:
        return None


def histories(later_buyers):
    """Ann's invoice, her order as it is later, and the account's address by then."""
    for code, first in product(ACCOUNTS, ANN):
        made = invoice_of(code, first)
        fates = [(code, False), (code, True), ("OTHER", True), (None, True)]
        mailboxes = ["account-new@x.example", None]
        for later, (later_code, was_rebilled), mailbox in product(later_buyers, fates, mailboxes):
            yield first, made, Origin(later_code, later, was_rebilled), mailbox


def passes_for_a_correction(made, order):
    """Only a new address tells of Bob, as it would if Ann's were mended. The docs list these cases."""
    name, later = made.buyer.name, order.buyer
    if order.account != made.account or later.name != name:
        return False
    if not name:
        return not (made.account or order.was_rebilled)
    return later.address == made.buyer.address or (made.account == "ANNS" and not order.was_rebilled)


def test_no_document_goes_to_another_persons_address_or_to_a_removed_one():
    for _, made, order, mailbox in histories(MENDED + BOB):
        address = mailed_to(made, order, mailbox) or ""
        assert address != "account-old@x.example", (made.buyer, order)
        assert not address.startswith("bob") or passes_for_a_correction(made, order), (made.buyer, order)


def test_a_guests_own_address_outlasts_an_order_that_names_another_unless_that_may_mend_it():
    for first, made, order, mailbox in histories([each for each in BOB if each.name != "Ann Lee"]):
        if first.name and first.email and made.account != "ANNS":
            later = order.buyer
            is_alike = later.name != "Bob Kim"
            may_be_mended = is_alike and later.email and order.account == made.account
            expected = None if may_be_mended else first.email
            assert mailed_to(made, order, mailbox) == expected, (made.buyer, order)


def test_an_order_that_still_names_its_buyer_mends_the_address():
    for first, made, order, mailbox in histories(MENDED):
        later = order.buyer
        is_hers = first.name and later.name in ("Ann Lee", "ANN  lee") and later.address == first.address
        if is_hers and later.email and order.account == made.account:
            assert mailed_to(made, order, mailbox) == later.email, (made.buyer, order)


def test_likeness_has_no_direction_and_unlike_buyers_never_merge():
    random = Random(21)
    for _ in range(5_000):
        code = random.choice(list(ACCOUNTS))
        one, other = (
            replace(x, tax_id=random.choice([None, "GB1", "GB2"])) for x in random.choices(MENDED + BOB, k=2)
        )
        likeness = compare(buyer_of(code, one), buyer_of(code, other))
        assert likeness is compare(buyer_of(code, other), buyer_of(code, one))
        account = ACCOUNTS[code] or AccountRow()
        if merging_key(one, account) == merging_key(other, account):
            assert likeness >= Likeness.UNSURE, (one, other)

"""Telling what another system has converted itself from a count that includes our documents.

A count may be saved after that system has one of our documents, but before the posting is recorded. So a
rise that such a document would explain is remembered. It stays converted elsewhere, which is the safe side,
until the posting confirms it.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal

from db.model.documents import ZERO
from db.model.postings import OutsideCount, TakenQuantity


def own_count(
    system: str,
    total: Decimal,
    parts: Sequence[TakenQuantity],
    before: Decimal,
    awaited_before: Collection[int],
) -> OutsideCount:
    """`before` is what the line had from elsewhere until now, with the documents that were awaited."""
    unrecorded = [part for part in parts if system not in part.posted_to]
    own = total - sum(part.quantity for part in parts if system in part.posted_to)
    before -= sum(part.quantity for part in unrecorded if part.document_id in awaited_before)
    for credit in (part for part in unrecorded if part.quantity < 0):
        if own - credit.quantity <= before:  # it explains a fall, and believing that is the safe side
            own -= credit.quantity
    awaited, rise = [], own - before
    for part in sorted(unrecorded, key=lambda part: part.document_id not in awaited_before):
        if 0 < part.quantity <= rise:
            awaited.append(part.document_id)
            rise -= part.quantity
    return OutsideCount(system, max(own, ZERO), tuple(sorted(awaited)))


def settled(
    count: OutsideCount, parts: Sequence[TakenQuantity], posted: Collection[int], begun: Collection[int]
) -> OutsideCount:
    """A document whose posting only begins now was not in the count after all."""
    confirmed = (p.quantity for p in parts if p.document_id in posted and p.document_id in count.awaited)
    awaited = tuple(each for each in count.awaited if each not in posted and each not in begun)
    return replace(count, quantity=count.quantity - sum(confirmed), awaited=awaited)

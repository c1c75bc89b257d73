"""The stated limits on input."""

from collections.abc import Sized

from db.model.codes import Reason
from domain.basics.errors import refusal

PAGE_SIZE = 1_000
LINES_IN_DOCUMENT = 10_000
DOCUMENTS_IN_SAVE = 2_000
LINES_IN_SAVE = 20_000
STOCK_LEVELS_IN_SAVE = 20_000
ACCOUNTS_IN_SAVE = 5_000
RATES_IN_SAVE = 20_000
BRANCHES_IN_SAVE = 100
IMPORT_LAYOUTS = 100
ADJUSTMENTS = 50
TAXES = 10
EMAIL_ADDRESSES = 10
ACCOUNTS_BY_RATE = 50
DAYS_DATED_AHEAD = 31
PICKS = 50_000
LINES_STAGED_AT_ONCE = 50_000
PARTS = 1_000
CONFIRMATIONS_OF_SOURCE = 100  # in one call; each takes a batch
LINES_OF_CONFIRMED_SOURCES = 100_000
RECORDS_IN_PRINT_OR_VOID = 1_000
LINES_IN_PRINT_OR_VOID = 25_000
POSTINGS = 1_000
LINES_IN_POSTINGS = 25_000
POSTING_SYSTEMS = 20
LISTED_FAULTS = 1_000
CONDITIONS = 50
VALUES_IN_LIST = 50_000
MAIL_ATTACHMENT_BYTES = 12_000_000  # Storing and sending a mail takes a worker nine times that in memory.
LOGO_BYTES = 2_000_000
LOGO_PIXELS = 16_000_000
LOGO_SIDE = 10_000
JSON_BYTES = 8_192


def at_most(limit: int, given: int | Sized, what: str, *path: str | int) -> None:
    count = given if isinstance(given, int) else len(given)
    if count > limit:
        raise refusal(Reason.LIMIT_EXCEEDED, f"The limit is {limit:,} {what}, and this has {count:,}.", *path)

"""The enumerations whose values are stored."""

from enum import StrEnum, auto


class Code(StrEnum):
    """An enumeration whose values are its names."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[str]) -> str:
        return name


class Reason(Code):
    INVALID_INPUT = auto()
    LIMIT_EXCEEDED = auto()
    FORBIDDEN = auto()
    NOT_FOUND = auto()
    CONVERSION_NOT_AVAILABLE = auto()
    SUBMISSION_KEY_REUSED = auto()
    REQUEST_KEY_REUSED = auto()
    LINES_UNAVAILABLE = auto()
    NOTHING_PENDING = auto()
    HELD_BY_ANOTHER_BATCH = auto()
    INVALID_QUANTITY = auto()
    CRITERIA_NOT_MET = auto()
    RUN_TIME_IN_PAST = auto()
    INVALID_RULE = auto()
    NO_STOCK = auto()
    STOCK_CHANGED = auto()
    VERSION_CHANGED = auto()
    PARTLY_CONVERTED = auto()
    NOTHING_PRODUCED = auto()
    ACTION_MISSING = auto()
    ACTION_REFUSED = auto()
    UNEXPECTED_ERROR = auto()
    RETRY_SKIPPED = auto()
    NO_FAILED_LINES = auto()
    BATCH_SCHEDULED = auto()
    BATCH_BUSY = auto()
    BATCH_FINISHED = auto()
    DOCUMENT_LOCKED = auto()
    SELECTION_CHANGED = auto()
    SAVE_IGNORED = auto()
    DATED_BEFORE_SOURCE = auto()
    PERIOD_CLOSED = auto()
    NEXT_NUMBER_UNKNOWN = auto()
    DATED_BEFORE_LAST = auto()
    HOME_VAT_ABROAD = auto()
    NEGATIVE_TOTAL = auto()
    WAITS_FOR_GOODS = auto()
    TOTAL_MISMATCH = auto()
    INCOMPLETE = auto()
    ALREADY_CONVERTED = auto()
    EXCEEDS_INVOICE = auto()
    ALREADY_REFUNDED = auto()
    WAITS_FOR_INVOICE = auto()
    BILLED_DIFFERENCE = auto()
    EXCEEDS_AVAILABLE = auto()
    REFERENCE_REUSED = auto()


class Role(Code):
    VIEWER = auto()
    SUBMITTER = auto()
    OPERATOR = auto()
    ADMIN = auto()


class DocumentStatus(Code):
    DRAFT = auto()
    CONFIRMED = auto()
    ON_HOLD = auto()
    CLOSED = auto()
    CANCELLED = auto()
    VOID = auto()


# Such a document is not in the books. Its PDF is stamped, and it has no e-invoice, which would get paid.
NOT_ISSUED = (DocumentStatus.DRAFT, DocumentStatus.CANCELLED, DocumentStatus.VOID)


class TaxCategory(Code):
    STANDARD = auto()
    ZERO_RATED = auto()
    EXEMPT = auto()
    REVERSE_CHARGE = auto()
    INTRA_COMMUNITY = auto()
    EXPORT = auto()
    OUT_OF_SCOPE = auto()


class AdjustmentType(Code):
    ALLOWANCE = auto()
    CHARGE = auto()


class AdjustmentBilling(Code):
    PRO_RATA = auto()
    FIRST = auto()


class InvoiceFormat(Code):
    PDF = auto()
    FACTUR_X = auto()
    PEPPOL = auto()
    XRECHNUNG = auto()


class ConversionType(Code):
    CONVERT = auto()
    SCHEDULE = auto()
    PRINT = auto()


class OptionType(Code):
    BOOLEAN = auto()
    DATE = auto()
    NUMBER = auto()
    TEXT = auto()
    CHOICE = auto()


class Operator(Code):
    IN = auto()
    NOT_IN = auto()
    AT_LEAST = auto()
    AT_MOST = auto()
    IS_SET = auto()
    IS_EMPTY = auto()


class DatePreset(Code):
    TODAY = auto()
    YESTERDAY = auto()
    LAST_7_DAYS = auto()
    LAST_30_DAYS = auto()
    THIS_MONTH = auto()
    LAST_MONTH = auto()


class BatchStatus(Code):
    DRAFT = auto()
    SCHEDULED = auto()
    QUEUED = auto()
    PROCESSING = auto()
    PAUSED = auto()
    CANCELLING = auto()
    COMPLETED = auto()
    COMPLETED_WITH_ERRORS = auto()
    FAILED = auto()
    CANCELLED = auto()


class Task(Code):
    """What the worker that claims a batch has to do with it."""

    STAGE = auto()
    CONVERT = auto()
    CANCEL = auto()
    FAIL = auto()
    DELETE = auto()
    VOID = auto()


WINDING_DOWN = (Task.CANCEL, Task.FAIL, Task.DELETE)  # the tasks that release a batch's pending lines


class ProcessingMode(Code):
    RECORD_LEVEL = auto()
    LINE_LEVEL = auto()


class LineStatus(Code):
    PENDING = auto()
    PROCESSING = auto()  # never stored: a pending line of the chunk in hand
    SUCCEEDED = auto()
    SKIPPED = auto()
    FAILED = auto()
    CANCELLED = auto()


class JobKind(Code):
    BATCH_ATTEMPT = auto()
    STAGING = auto()
    VOIDING = auto()
    SCHEDULE = auto()
    RECONCILE = auto()


class JobStatus(Code):
    RUNNING = auto()
    SUCCEEDED = auto()
    FAILED = auto()


class EventType(Code):
    DOCUMENTS_SAVED = auto()
    DOCUMENTS_DELETED = auto()
    DOCUMENTS_CREATED = auto()
    DOCUMENTS_VOIDED = auto()
    BATCH_FINISHED = auto()

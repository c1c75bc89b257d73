"""The enumerations, described."""

from db.model import codes
from db.outbox.attempts import DeliveryStatus
from db.search.listings import SortField
from graph.describe import enumeration

enumeration(
    codes.Reason,
    "Why something was refused, skipped, failed or fell short.",
    INVALID_INPUT="A value is wrong. The path says which.",
    LIMIT_EXCEEDED="The input is past a stated limit.",
    FORBIDDEN="Your role or scope does not allow it.",
    NOT_FOUND="It does not exist, or lies outside your scope.",
    CONVERSION_NOT_AVAILABLE="The definition is unknown, inactive or incomplete, or conversions are off.",
    SUBMISSION_KEY_REUSED="The submission key was used before with other input.",
    REQUEST_KEY_REUSED="An earlier call with this request key did arrive, and its answer cannot be repeated.",
    LINES_UNAVAILABLE="Some picked lines cannot be converted. An entry for each follows.",
    NOTHING_PENDING="The line is converted in full.",
    HELD_BY_ANOTHER_BATCH="Open batches hold all that is pending.",
    INVALID_QUANTITY="The line was asked for at zero or less.",
    CRITERIA_NOT_MET="The record does not meet the definition's criteria.",
    RUN_TIME_IN_PAST="The run time is more than five minutes ago.",
    INVALID_RULE="A criterion or filter rule cannot be applied.",
    NO_STOCK="There is too little stock.",
    STOCK_CHANGED="The stock on hand is not what you expected.",
    VERSION_CHANGED="What you set out to change or delete is no longer as you expected.",
    PARTLY_CONVERTED="The line succeeded for less than it reserved.",
    NOTHING_PRODUCED="Nothing was left to convert, or the action made no document.",
    ACTION_MISSING="The definition names no action, or one that is not installed.",
    ACTION_REFUSED="The action refused the line or its record.",
    UNEXPECTED_ERROR="Every attempt met an error, overran its deadline or lost its worker.",
    RETRY_SKIPPED="A retry could not reserve the line again.",
    NO_FAILED_LINES="The batch has nothing to retry.",
    BATCH_SCHEDULED="The batch is waiting for its run time.",
    BATCH_BUSY="The batch's present status does not allow it.",
    BATCH_FINISHED="The batch has finished.",
    DOCUMENT_LOCKED="The change would contradict what is converted, held or numbered.",
    SELECTION_CHANGED="The record, or the selection itself, is not as the preview saw it.",
    SAVE_IGNORED="A save, posting or void came too late to be followed, or would have lifted a hold.",
    DATED_BEFORE_SOURCE="The target would be dated before its source.",
    PERIOD_CLOSED="The date lies in a period that the company has closed.",
    NEXT_NUMBER_UNKNOWN="Another system numbered the date's year, and its next number is not set.",
    DATED_BEFORE_LAST="A document that is already made has a later date.",
    HOME_VAT_ABROAD="An order goes abroad, and gets the seller's own VAT by default.",
    NEGATIVE_TOTAL="The invoice or credit note would have a total below zero.",
    WAITS_FOR_GOODS="None of the record's goods are in stock, so its other lines wait too.",
    TOTAL_MISMATCH="The stated total is not what the document comes to.",
    INCOMPLETE="The invoice or credit note would lack something that it must have.",
    ALREADY_CONVERTED="What was made from a document stands, though it is cancelled or has changed route.",
    EXCEEDS_INVOICE="The credit is for more than is left of its invoice.",
    ALREADY_REFUNDED="A shop's refund has already given money back for these goods.",
    WAITS_FOR_INVOICE="The order that the return names is not invoiced yet.",
    BILLED_DIFFERENCE="The order was saved, and what is billed of it would now come to another amount.",
    EXCEEDS_AVAILABLE="More is confirmed than is available.",
    REFERENCE_REUSED="The reference is in use for this source, with other quantities.",
)
enumeration(
    codes.TaxCategory,
    "How a supply is taxed, as in UNTDID 5305. All but STANDARD have the rate 0.",
    STANDARD="S: taxed at a rate above zero.",
    ZERO_RATED="Z: taxed at zero.",
    EXEMPT="E: exempt from tax.",
    REVERSE_CHARGE="AE: the buyer owes the tax. It needs both VAT ids.",
    INTRA_COMMUNITY="K: goods sent to another EU state. It needs both VAT ids.",
    EXPORT="G: goods sent out of the tax area.",
    OUT_OF_SCOPE="O: not subject to tax.",
)
enumeration(
    codes.AdjustmentType,
    "Which way an adjustment moves a document's net.",
    ALLOWANCE="Lowers it, as a coupon does.",
    CHARGE="Raises it, as shipping does.",
)
enumeration(
    codes.AdjustmentBilling,
    "How an adjustment is billed when a document is converted in parts.",
    PRO_RATA="In step with the lines' value.",
    FIRST="Whole, with the first part.",
)
enumeration(
    codes.InvoiceFormat,
    "The form in which a customer gets invoices and credit notes.",
    PDF="A plain PDF.",
    FACTUR_X="A PDF/A-3 with EN 16931 XML inside, also known as ZUGFeRD.",
    PEPPOL="Peppol BIS Billing 3, in UBL. Within France, the UBL of its mandate.",
    XRECHNUNG="XRechnung 3, in UBL.",
)
enumeration(
    codes.Role,
    "What a credential may do. Each role includes those before it.",
    VIEWER="Reads, subscribes and prints.",
    SUBMITTER="Also submits its conversions, and retries or cancels its own batches.",
    OPERATOR="Also saves documents and stock, sends and voids, and schedules and controls any batch.",
    ADMIN="Also manages the tenant's setup and keys. Always covers the whole tenant.",
)
enumeration(
    codes.DocumentStatus,
    "Where a document stands.",
    DRAFT="Not yet agreed.",
    CONFIRMED="Agreed. The built-in definitions take only these.",
    ON_HOLD="Set aside for now.",
    CLOSED="Needs nothing more.",
    CANCELLED="Withdrawn.",
    VOID="Made by a batch and then voided. It keeps its number.",
)
enumeration(
    codes.ConversionType,
    "What a definition does with its sources.",
    CONVERT="Converts them now.",
    SCHEDULE="Converts them now, at a set time, or on a repeating schedule.",
    PRINT="Prints them.",
)
enumeration(
    codes.OptionType,
    "The JSON value that an option takes.",
    BOOLEAN="True or false.",
    DATE="A string such as 2030-01-31.",
    NUMBER="A number.",
    TEXT="A string.",
    CHOICE="One of the option's choices.",
)
enumeration(
    codes.Operator,
    "How a condition tests its field.",
    IN="Equals one of the values. With no values, nothing matches.",
    NOT_IN="Is empty, or equals none of the values.",
    AT_LEAST="Is no less than the one value.",
    AT_MOST="Is no more than the one value.",
    IS_SET="Has a value.",
    IS_EMPTY="Has no value.",
)
enumeration(
    codes.DatePreset,
    "A range of days, in each company's time zone.",
    TODAY="Today.",
    YESTERDAY="The day before today.",
    LAST_7_DAYS="Today and the 6 days before.",
    LAST_30_DAYS="Today and the 29 days before.",
    THIS_MONTH="All of this calendar month.",
    LAST_MONTH="All of the previous calendar month.",
)
enumeration(
    SortField,
    "What documents can be sorted by. Ties are in the order of saving.",
    DATE="The document's date.",
    NUMBER="Its number, as text.",
    ACCOUNT="The account's name, or else its code.",
    NET_AMOUNT="Its net amount, whatever the currency.",
    ROUTE="Its attribute route, as text, and then its delivery date. Those without a route come first.",
    DELIVERY_DATE="Its delivery date, or else its date, and then its route.",
)
enumeration(
    codes.BatchStatus,
    "Where a batch stands. Use isFinished to tell whether it has ended.",
    DRAFT="Being staged, or waiting for more parts.",
    SCHEDULED="Reserved, and waiting for its run time.",
    QUEUED="Waiting for a worker.",
    PROCESSING="Being converted, possibly in turns with other batches.",
    PAUSED="Stopped by a user, with its reservations kept.",
    CANCELLING="Finishing the chunk in hand, or releasing its lines.",
    COMPLETED="Ended with no failed line.",
    COMPLETED_WITH_ERRORS="Ended with some lines failed and some succeeded.",
    FAILED="Ended with failed lines and no success, or could not run and waits for its next attempt.",
    CANCELLED="Ended by a cancel.",
)
enumeration(
    codes.ProcessingMode,
    "How a batch's work was picked.",
    RECORD_LEVEL="Whole records only.",
    LINE_LEVEL="At least one line by itself.",
)
enumeration(
    codes.LineStatus,
    "Where a batch line stands.",
    PENDING="Reserved and waiting.",
    PROCESSING="Pending, and in the chunk that a worker has in hand.",
    SUCCEEDED="Converted, in full or in part.",
    SKIPPED="There was nothing to convert. This is no error.",
    FAILED="Not converted. It can be retried.",
    CANCELLED="Released by a cancel.",
)
enumeration(
    codes.JobKind,
    "What a job run did.",
    BATCH_ATTEMPT="Converted a batch.",
    STAGING="Filled a draft batch.",
    VOIDING="Voided a batch's documents.",
    SCHEDULE="Fired a repeating schedule.",
    RECONCILE="Did the hourly tidying.",
)
enumeration(
    codes.JobStatus,
    "How a job run stands.",
    RUNNING="Not ended yet.",
    SUCCEEDED="Ended as it should.",
    FAILED="Ended badly. Its message says why.",
)
enumeration(
    DeliveryStatus,
    "Where a webhook delivery or a mail stands.",
    PENDING="Being sent, or waiting for its next attempt.",
    DELIVERED="The endpoint answered with a status from 200 to 299, or the mail server accepted it.",
    FAILED="It is no longer tried. It can be asked for again.",
)
enumeration(
    codes.EventType,
    "What has happened.",
    DOCUMENTS_SAVED="Documents were saved, imported, put on hold or released.",
    DOCUMENTS_DELETED="A document was deleted.",
    DOCUMENTS_CREATED="A batch made documents.",
    DOCUMENTS_VOIDED="Documents that a batch made were voided.",
    BATCH_FINISHED="A batch ended, with any status. The change feed leaves these out.",
)

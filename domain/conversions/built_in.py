"""The definitions that a new tenant has, and what a new definition starts from."""

from dataclasses import replace

from db.model import kinds, reports
from db.model.codes import ConversionType, DocumentStatus, Operator
from db.model.conditions import Condition
from db.model.conversions import ConversionRow, ShownField
from db.model.sources import CREDITED_QUANTITY

_COMPANY = ShownField("company", "Company")
_BRANCH = ShownField("branch", "Branch")
_DATE = ShownField("date", "Date")
_DELIVERY_DATE = ShownField("deliveryDate", "Delivery date")
_ACCOUNT = ShownField("account", "Account")
_ROUTE = ShownField("attributes.route", "Route")
_SALES_EXECUTIVE = ShownField("attributes.salesExecutive", "Sales executive")

BLANK = ConversionRow(
    key="",
    display_name="",
    source_kind="",
    filters=(_COMPANY, _BRANCH, _DATE, _ACCOUNT, _ROUTE, _SALES_EXECUTIVE),
    columns=(
        ShownField("number", "Number"),
        _DATE,
        _ACCOUNT,
        _BRANCH,
        _ROUTE,
        ShownField("netAmount", "Net"),
    ),
    criteria=(Condition("status", Operator.IN, (DocumentStatus.CONFIRMED.value,)),),
)

_ORDER_TO_INVOICE = replace(
    BLANK,
    key="sales.order-to-invoice",
    display_name="Invoice sales orders",
    source_kind=kinds.SALES_ORDER,
    target_kind=kinds.INVOICE,
    pending_quantity_field="pendingInvoiceQuantity",
    action_name="invoice",
    checks_stock=True,
)

_INVOICE_TO_CREDIT_NOTE = replace(
    BLANK,
    key="sales.invoice-to-credit-note",
    display_name="Credit invoices",
    source_kind=kinds.INVOICE,
    target_kind=kinds.CREDIT_NOTE,
    pending_quantity_field=CREDITED_QUANTITY,
    action_name="credit",
)

_PRINT_INVOICE = replace(
    BLANK,
    key="sales.print-invoice",
    display_name="Print invoices",
    type=ConversionType.PRINT,
    source_kind=kinds.INVOICE,
    report=reports.INVOICE,
)

_DELIVERY_COLUMNS = (*BLANK.columns[:2], _DELIVERY_DATE, *BLANK.columns[2:])

DELIVERING = replace(
    _ORDER_TO_INVOICE,
    key="sales.order-to-delivery",
    display_name="Deliver sales orders",
    type=ConversionType.SCHEDULE,
    target_kind=kinds.DELIVERY_NOTE,
    columns=_DELIVERY_COLUMNS,
)

BILLING_DELIVERIES = replace(
    _ORDER_TO_INVOICE,
    key="sales.delivery-to-invoice",
    display_name="Invoice delivery notes",
    type=ConversionType.SCHEDULE,
    source_kind=kinds.DELIVERY_NOTE,
    checks_stock=False,
    columns=_DELIVERY_COLUMNS,
)

BUILT_IN = (
    _ORDER_TO_INVOICE,
    _INVOICE_TO_CREDIT_NOTE,
    replace(
        _INVOICE_TO_CREDIT_NOTE,
        key="sales.return-to-credit-note",
        display_name="Credit returns",
        source_kind=kinds.SALES_RETURN,
    ),
    replace(
        _ORDER_TO_INVOICE,
        key="sales.scheduled-invoice",
        display_name="Schedule invoicing",
        type=ConversionType.SCHEDULE,
    ),
    replace(
        BLANK,
        key="procurement.order-to-receipt",
        display_name="Receive purchase orders",
        source_kind=kinds.PURCHASE_ORDER,
        target_kind=kinds.GOODS_RECEIPT,
        pending_quantity_field="pendingReceiptQuantity",
        action_name="receive",
    ),
    _PRINT_INVOICE,
    replace(
        _PRINT_INVOICE,
        key="sales.print-credit-note",
        display_name="Print credit notes",
        source_kind=kinds.CREDIT_NOTE,
    ),
    DELIVERING,
    BILLING_DELIVERIES,
    replace(
        _PRINT_INVOICE,
        key="sales.print-delivery-note",
        display_name="Print delivery notes",
        source_kind=kinds.DELIVERY_NOTE,
        report=reports.QUANTITIES,
        columns=_DELIVERY_COLUMNS,
    ),
)

"""The shops whose order exports are read with no set-up."""

from domain.exchange.imports.fields import NAMED_TAXES
from domain.exchange.imports.layouts.layout import ANY_OTHER, ShopLayout

_YES_IF_FILLED = {ANY_OTHER: "yes"}
_POINT = {"decimal_mark": "."}


def _statuses(**values: str) -> dict[str, str]:
    return {value: status for status, listed in values.items() for value in listed.split("|")}


def _yes_for(values: str) -> dict[str, str]:
    return dict.fromkeys(values.split("|"), "yes") | {ANY_OTHER: "no"}


def _of_both(**headers: str) -> dict[str, str]:
    """For a shop whose only address is the one that it ships to."""
    return {party + part: header for party in ("account", "shipTo") for part, header in headers.items()}


SHOPIFY = ShopLayout(
    name="Shopify",
    signature=("Name", "Lineitem quantity", "Lineitem price"),
    columns={
        "number": "Name",
        "date": "Created at",
        "currency": "Currency",
        "status": "Financial Status",
        "cancelled": "Cancelled at",
        "prepaid": "Financial Status",
        "paymentStage": "Financial Status",
        "outstandingAmount": "Outstanding Balance",
        "deliveryDate": "Fulfilled at",
        "accountCompany": "Billing Company",
        "accountName": "Billing Name|Shipping Name",
        "accountCity": "Billing City",
        "accountPostalCode": "Billing Zip",
        "accountRegion": "Billing Province",
        "accountCountry": "Billing Country",
        "accountEmail": "Email",
        "shipToCompany": "Shipping Company",
        "shipToName": "Shipping Name",
        "shipToCity": "Shipping City",
        "shipToPostalCode": "Shipping Zip",
        "shipToRegion": "Shipping Province",
        "shipToCountry": "Shipping Country",
        "subtotalAmount": "Subtotal",
        "shippingAmount": "Shipping",
        "discountAmount": "Discount Amount",  # which includes each Lineitem discount
        "feeAmount": "Duties",
        "taxAmount": "Taxes",
        **{f"tax{n}Name": f"Tax {n} Name" for n in NAMED_TAXES},
        **{f"tax{n}Amount": f"Tax {n} Value" for n in NAMED_TAXES},
        "statedTotal": "Total",
        "refundedAmount": "Refunded Amount",
        "refundedInFull": "Financial Status",
        "item": "Lineitem sku",
        "description": "Lineitem name",
        "quantity": "Lineitem quantity",
        "unitPrice": "Lineitem price",
        "lineOwnDiscount": "Lineitem discount",
        "taxable": "Lineitem taxable",
        "lineNeedsShipping": "Lineitem requires shipping",
    },
    joined={
        "accountAddress": "Billing Address1|Billing Address2",
        "shipToAddress": "Shipping Address1|Shipping Address2",
    },
    meanings={
        "status": _statuses(
            CONFIRMED="paid|pending|authorized|partially paid|partially refunded|unpaid|due",
            CANCELLED="refunded|voided",
            ON_HOLD="expired",
        ),
        "cancelled": _YES_IF_FILLED,
        "refundedInFull": _yes_for("refunded"),
        "prepaid": _yes_for("paid|partially refunded|authorized"),  # the shop will capture the last
        "paymentStage": _statuses(
            PAID="paid|partially refunded", PARTLY_PAID="partially paid", AUTHORIZED="authorized"
        )
        | {ANY_OTHER: ""},
    },
    notation=_POINT,
    first_row_decides=True,
    total_never_falls=True,
)

WOOCOMMERCE = ShopLayout(
    name="WooCommerce",
    signature=("Order Number|Order ID", "Order Status", "Item Cost"),
    columns={
        "number": "Order Number|Order ID",
        "date": "Order Date",
        "sourceUpdatedAt": "Modification Date",
        "currency": "Currency|Order Currency",
        "status": "Order Status",
        "prepaid": "Paid Date",
        "paymentMethod": "Payment Method Title|Payment Method",
        "deliveryDate": "Completed Date",
        "accountCompany": "Company (Billing)",
        # WooCommerce has no such field, and these are the names that its plug-ins give theirs.
        "accountVatId": "VAT Number|VAT ID|billing_vat_number|billing_vat_id|billing_eu_vat_number",
        "accountCity": "City (Billing)",
        "accountPostalCode": "Postcode (Billing)",
        "accountRegion": "State Code (Billing)",
        "accountCountry": "Country Code (Billing)",
        "accountEmail": "Email (Billing)",
        "shipToCompany": "Company (Shipping)",
        "shipToCity": "City (Shipping)",
        "shipToPostalCode": "Postcode (Shipping)",
        "shipToRegion": "State Code (Shipping)",
        "shipToCountry": "Country Code (Shipping)",
        "shippingAmount": "Order Shipping Amount",
        "discountAmount": "Cart Discount Amount",
        "feeAmount": "Order Total Fee",
        "taxAmount": "Order Total Tax Amount",
        "statedTotal": "Order Total Amount",
        "refundedAmount": "Order Refund Amount",
        "refundedInFull": "Order Status",
        "refundDate": "Date of first refund",
        "item": "SKU",
        "description": "Item Name|Product Name|Name",
        "quantity": "Quantity|Quantity (- Refund)",
        "unitPrice": "Item Cost",
        "lineExactAmount": "Order Line Total|Order Line (w/o tax)",
        "statedTax": "Order Line Tax",
        "lineTaxName": "Tax Rates (exact)",
    },
    joined={
        "accountName": "First Name (Billing)|Last Name (Billing)",
        "accountAddress": "Address 1&2 (Billing)|Address 1 (Billing)|Address 2 (Billing)",
        "shipToName": "First Name (Shipping)|Last Name (Shipping)",
        "shipToAddress": "Address 1&2 (Shipping)|Address 1 (Shipping)|Address 2 (Shipping)",
    },
    meanings={
        "status": _statuses(
            CONFIRMED="processing|completed|wc-processing|wc-completed",
            DRAFT="pending|pending payment|checkout draft|failed|wc-pending|wc-failed",
            ON_HOLD="wc-on-hold",
            CANCELLED="refunded|trash|wc-cancelled|wc-refunded",
        ),
        "prepaid": _YES_IF_FILLED,
        "refundedInFull": _yes_for("refunded|wc-refunded"),
    },
    rounds_net_prices=True,
    lists_kept_units=True,
    confirmed_is_paid=True,
)

_ETSY_PLACE = _of_both(
    City="Ship City|Delivery City",
    PostalCode="Ship Zipcode|Delivery Zipcode",
    Region="Ship State|Delivery State",
    Country="Ship Country|Delivery Country",
)

ETSY = ShopLayout(
    name="Etsy",
    signature=("Sale Date", "Order ID", "Item Name", "Item Total"),
    columns={
        "number": "Order ID",
        "date": "Sale Date",
        "currency": "Currency",
        "prepaid": "Date Paid",
        "deliveryDate": "Date Shipped|Date Posted|Date Dispatched",
        "accountName": "Buyer|Ship Name|Delivery Name",
        "shipToName": "Ship Name|Delivery Name",
        **_ETSY_PLACE,
        "shippingAmount": "Order Shipping|Order Delivery",  # which is after any Shipping Discount
        "discountAmount": "Discount Amount",
        "taxAmount": "Order Sales Tax",
        "item": "SKU",
        "description": "Item Name",
        "quantity": "Quantity",
        "unitPrice": "Price",
        "lineMarketplaceTaxAmount": "VAT Paid by Buyer",
    },
    joined=_of_both(Address="Ship Address1|Ship Address2|Delivery Address1|Delivery Address2"),
    constants={"marketplace": "Etsy"},
    meanings={"prepaid": _YES_IF_FILLED},
    notation=_POINT | {"date_order": "mdy"},
    ships_by_row=True,
    borrows_address=True,
    has_user_names=True,
)

ETSY_ORDERS = ShopLayout(
    name="Etsy orders",
    signature=("Sale Date", "Order ID", "Number of Items", "Order Value"),
    columns={
        "number": "Order ID",
        "date": "Sale Date",
        "currency": "Currency",
        "status": "Status",
        "refundedInFull": "Status",
        "accountName": "Buyer|Full Name",
        "deliveryDate": ETSY.columns["deliveryDate"],
        "shipToName": "Full Name",
        **_ETSY_PLACE,
        "shippingAmount": "Shipping|Delivery",
        "discountAmount": "Discount Amount",
        "taxAmount": "Sales Tax",
        "statedTotal": "Order Total",
        "quantity": "Number of Items",
        "lineAmount": "Order Value",
    },
    joined=_of_both(Address="Street 1|Street 2"),
    constants={"description": "Items ordered on Etsy", "prepaid": "yes", "marketplace": "Etsy"},
    meanings={
        "status": _statuses(CONFIRMED="completed|paid", CANCELLED="refunded"),
        "refundedInFull": _yes_for("refunded"),
    },
    notation=ETSY.notation,
    total_hides_tax=True,
    borrows_address=True,
    has_user_names=True,
)

AMAZON = ShopLayout(
    name="Amazon",
    signature=("amazon-order-id|order-id", "purchase-date", "item-price"),
    columns={
        "number": "amazon-order-id|order-id",
        "date": "purchase-date",
        "sourceUpdatedAt": "last-updated-date",
        "currency": "currency",
        "status": "order-status",
        "pricesIncludeTax": "currency",
        "deliveryDate": "shipment-date",
        "customerOrderNumber": "purchase-order-number",
        "isBusinessOrder": "is-business-order",
        "invoicedElsewhere": "is-amazon-invoiced",
        "accountCompany": "buyer-company-name",
        "accountName": "buyer-name|recipient-name",
        "accountVatId": "buyer-tax-registration-id",
        "shipToName": "recipient-name",
        **_of_both(
            City="ship-city", PostalCode="ship-postal-code", Region="ship-state", Country="ship-country"
        ),
        "billToCity": "bill-city",
        "billToPostalCode": "bill-postal-code",
        "billToRegion": "bill-state",
        "billToCountry": "bill-country",
        "accountEmail": "buyer-email",
        "lineShipment": "shipment-id",
        "lineShipmentItem": "shipment-item-id",
        "item": "sku",
        "description": "product-name",
        "quantity": "quantity|quantity-purchased|quantity-shipped",
        "lineAmount": "item-price",
        "statedTax": "item-tax",
        "lineCancelled": "item-status",
        "lineShippingAmount": "shipping-price",
        "lineFeeAmount": "gift-wrap-price",
    },
    joined={
        **_of_both(Address="ship-address-1|ship-address-2|ship-address-3"),
        "billToAddress": "bill-address-1|bill-address-2|bill-address-3",
        "lineDiscountAmount": "item-promotion-discount|ship-promotion-discount",
        "lineTaxAmount": "item-tax|shipping-tax|gift-wrap-tax",
    },
    constants={"prepaid": "yes", "marketplace": "Amazon"},
    meanings={
        "status": _statuses(
            CONFIRMED="shipped*|shipping|unshipped|partially shipped|invoice unconfirmed",
            DRAFT="pending|pending availability",
            CANCELLED="unfulfillable",
        ),
        "pricesIncludeTax": {"USD": "no", "CAD": "no", ANY_OTHER: "yes"},
        "lineCancelled": _yes_for("cancelled|canceled"),
    },
    lists_unpriced_orders=True,
    ships_by_row=True,
    borrows_address=True,
)

EBAY = ShopLayout(
    name="eBay",
    signature=("Sales Record Number", "Item Title", "Sold For"),
    columns={
        "number": "Order Number|Sales Record Number",
        "date": "Sale Date",
        "currency": "Sold For",
        "prepaid": "Paid On Date",
        "deliveryDate": "Shipped On Date|Dispatched On Date|Posted On Date",
        "account": "Buyer Username",
        "accountName": "Buyer Name",
        "accountCity": "Buyer City",
        "accountPostalCode": "Buyer Zip|Buyer Postcode",
        "accountRegion": "Buyer State|Buyer County",
        "accountCountry": "Buyer Country",
        "accountEmail": "Buyer Email",
        "accountVatId": "Buyer Tax Identifier Value",
        "shipToName": "Ship To Name|Post To Name",
        "shipToCity": "Ship To City|Post To City",
        "shipToPostalCode": "Ship To Zip|Post To Postcode|Post To Postal Code",
        "shipToRegion": "Ship To State|Post To County|Post To State",
        "shipToCountry": "Ship To Country|Post To Country",
        "shippingAmount": "Shipping And Handling|Postage And Packaging|Postage And Handling",
        "taxAmount": "Seller Collected Tax",
        "marketplaceTaxAmount": "eBay Collected Tax",
        "marketplaceTaxPercent": "eBay Collect And Remit Tax Rate",
        "statedTotal": "Total Price",
        "item": "Custom Label",
        "description": "Item Title",
        "quantity": "Quantity",
        "unitPrice": "Sold For",
    },
    joined={
        "accountAddress": "Buyer Address 1|Buyer Address 2",
        "shipToAddress": "Ship To Address 1|Ship To Address 2|Post To Address 1|Post To Address 2",
        "feeAmount": "Electronic Waste Recycling Fee|Mattress Recycling Fee|Battery Recycling Fee|"
        "White Goods Disposal Tax|Tire Recycling Fee|Additional Fee|Lumber Fee|Prepaid Wireless Fee|"
        "Road Improvement And Food Delivery Fee|eBay Collected Charges",
    },
    constants={"marketplace": "eBay"},
    names_collector=True,
    meanings={"prepaid": _YES_IF_FILLED, "accountEmail": {"Invalid Request": ""}},
    ships_by_row=True,
    first_row_decides=True,
)

ODOO = ShopLayout(
    name="Odoo",
    signature=("Order Reference", "Order Lines/Unit Price"),
    columns={
        "number": "Order Reference",
        "date": "Order Date|Creation Date",
        "sourceUpdatedAt": "Last Updated on",
        "currency": "Currency",
        "status": "Status",
        "invoicedElsewhere": "Invoice Status",
        "deliveryDate": "Effective Date",  # its Delivery Date is only the promised one
        "buyerReference": "Customer Reference",
        "accountName": "Customer",
        "accountTaxId": "Customer/Tax ID",
        "accountCity": "Customer/City",
        "accountPostalCode": "Customer/Zip",
        "accountCountry": "Customer/Country",
        "accountEmail": "Customer/Email",
        "shipToName": "Delivery Address",
        "shipToCity": "Delivery Address/City",
        "shipToPostalCode": "Delivery Address/Zip",
        "shipToCountry": "Delivery Address/Country",
        "taxAmount": "Taxes",
        "statedTotal": "Total",
        "item": "Order Lines/Product/Internal Reference",
        "description": "Order Lines/Product|Order Lines/Products|Order Lines/Product/Name|"
        "Order Lines/Description|Order Lines",
        "quantity": "Order Lines/Quantity|Order Lines/Ordered Quantity",
        "unit": "Order Lines/Unit of Measure|Order Lines/Unit",
        "lineInvoicedQuantity": "Order Lines/Invoiced Quantity",
        "unitPrice": "Order Lines/Unit Price",
        "discountPercent": "Order Lines/Discount (%)",
        "lineTaxName": "Order Lines/Taxes",
    },
    joined={
        "accountAddress": "Customer/Street|Customer/Street2",
        "shipToAddress": "Delivery Address/Street|Delivery Address/Street2",
    },
    meanings={
        "status": _statuses(
            CONFIRMED="sales order|sale|locked|done",
            DRAFT="quotation|quotation sent|sent",
            CANCELLED="cancel",
        ),
        "invoicedElsewhere": _yes_for("fully invoiced|invoiced"),
    },
    notation=_POINT,
)

SHOPS = (SHOPIFY, WOOCOMMERCE, ETSY, ETSY_ORDERS, AMAZON, EBAY, ODOO)

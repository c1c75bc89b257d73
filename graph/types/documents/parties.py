"""Companies and accounts: who sells, and who buys."""

import base64
import datetime as dt
from decimal import Decimal

import strawberry

from db.model.codes import InvoiceFormat, TaxCategory
from db.model.setup import CompanyRow
from db.setup import logos
from domain.basics import vat
from domain.documents.rates.sale import home_of, is_vat_seller
from domain.rendering.e_invoices.sample_invoice import seller_needs
from graph.context import Info
from graph.describe import field, optional


@strawberry.type
class _Party:
    name: str | None = field("Its name, as invoices show it.")
    address: str | None = field("Its street address.")
    city: str | None = field("Its city.")
    postal_code: str | None = field("Its postal code.")
    region: str | None = field("Its state, province or county.")
    country: str | None = field("An ISO 3166-1 code of two letters.")
    tax_id: str | None = field("Its VAT id or other tax registration number.")
    email: str | None = field("Its e-mail address.")
    endpoint: str | None = field("Its electronic address for e-invoices, as SCHEME:ID.")


@strawberry.input
class _PartyInput:
    name: str | None = optional("Its name, as invoices show it.")
    address: str | None = optional("Its street address, on one or more lines.")
    city: str | None = optional("Its city.")
    postal_code: str | None = optional("Its postal code.")
    region: str | None = optional("Its state, province or county.")
    country: str | None = optional("An ISO 3166-1 code of two letters.")
    tax_id: str | None = optional("Its VAT id or other tax registration number.")
    email: str | None = optional("Its e-mail address.")
    endpoint: str | None = optional("Its electronic address for e-invoices, as SCHEME:ID.")


@strawberry.type(description="What a document says of the company that issues it.")
class Seller(_Party):
    registration_id: str | None = field("Its number in the trade register.")
    contact_name: str | None = field("Whom to ask about an invoice.")
    phone: str | None = field("Their phone number.")
    iban: str | None = field("The account to pay into.")
    bic: str | None = field("That account's bank.")
    currency: str | None = field("The currency of its books.")
    footer: str | None = field("A text at the foot of its documents.")
    late_penalty_terms: str | None = field("A French seller's penalties for late payment. Null: the law's.")
    recovery_fee_terms: str | None = field("A French seller's fee for recovery. Null: the law's.")
    early_payment_terms: str | None = field("A French seller's discount for early payment. Null: none.")


async def _logo(root: CompanyRow, info: Info) -> str | None:
    if root.logo_id is None:
        return None
    logo = await info.context.one(logos.by_ids(info.context.caller.tenant_id, [root.logo_id]))
    return base64.b64encode(logo.png).decode()


@strawberry.type(description="The journal's accounts for some rates of tax.")
class RateAccounts:
    category: TaxCategory | None = field("Null: any.")
    percent: Decimal | None = field("Null: any.")
    name: str | None = field("Of a document's own tax, such as GST. Null: any.")
    country: str | None = field("The tax country. Null: any.")
    revenue_account: str | None = field("For the net at such a rate.")
    tax_account: str | None = field("For the tax at such a rate.")


@strawberry.input(description="The journal's accounts for the rates that match all that is given.")
class RateAccountsInput:
    category: TaxCategory | None = optional("The rate's category.")
    percent: Decimal | None = optional("The rate.")
    name: str | None = optional("The name of a document's own tax, such as GST.")
    country: str | None = optional("The tax country.")
    revenue_account: str | None = optional("For the net at such a rate.")
    tax_account: str | None = optional("For the tax at such a rate.")


@strawberry.type(description="A legal entity that issues documents.")
class Company(Seller):
    code: str = field("Identifies it within the tenant.")
    logo: str | None = field("As it is printed: a PNG file, in base64.", _logo)
    payment_days: int | None = field("Days to pay, where neither a source nor its account gives any.")
    time_zone: str | None = field("Null: the tenant's.")
    language: str | None = field("Of its documents, unless an account has its own. Null: English.")
    default_tax_percent: Decimal | None = field("For lines that state no rate, and whose item has none.")
    taxes_at_destination: bool | None = field(
        "Whether consumers in other EU states pay their own country's VAT. Null: not decided yet."
    )
    is_eu_vat_seller: bool = field(
        "Whether it charges VAT in an EU state, so that taxesAtDestination concerns it.",
        lambda root: is_vat_seller(root) and home_of(root) in vat.EU,
    )
    vat_exempt_reason: str | None = field("Why it charges no VAT, as its invoices say it.")
    collected_tax_account: str | None = field(
        "The journal's account for tax that a marketplace collects. Null: Collected tax."
    )
    invoice_format: InvoiceFormat | None = field("Unless an account has its own. Null: PDF.")
    closed_through: dt.date | None = field("Nothing is made, voided or changed with a date up to this.")
    receivable_account: str | None = field("The journal's account for what is due. Null: Receivables.")
    prepaid_account: str | None = field(
        "The journal's account for what was prepaid. Null: the receivable one."
    )
    revenue_account: str | None = field("The journal's account for nets. Null: Revenue.")
    tax_account: str | None = field("The journal's account for tax. Null: Tax.")
    rounding_account: str | None = field("The journal's account for rounding. Null: Rounding.")
    accounts_by_rate: list[RateAccounts] = field(
        "The first that matches a rate wins over revenueAccount and taxAccount.",
        lambda root: root.accounts_by_rate or (),
    )
    branches: list[str] = field("The codes of those of its branches that you may see.")
    invoice_needs: list[str] = field(
        "What its own details lack for a valid invoice in its format, in words.",
        lambda root: seller_needs(root),
    )


@strawberry.input(description="Creates the company, or changes only the fields given. Null clears one.")
class CompanyInput(_PartyInput):
    code: str = field("Identifies it within the tenant.")
    registration_id: str | None = optional("Its number in the trade register.")
    contact_name: str | None = optional("Whom to ask about an invoice.")
    phone: str | None = optional("Their phone number.")
    iban: str | None = optional("The account to pay into.")
    bic: str | None = optional("That account's bank.")
    currency: str | None = optional("The currency of its books, as an ISO 4217 code.")
    logo: str | None = optional("A PNG or JPEG file of up to 2 MB, in base64.")
    footer: str | None = optional("A text at the foot of its documents.")
    late_penalty_terms: str | None = optional("A French seller's penalties for late payment.")
    recovery_fee_terms: str | None = optional("A French seller's fee for recovery.")
    early_payment_terms: str | None = optional("A French seller's discount for early payment.")
    payment_days: int | None = optional("Days to pay, where neither a source nor its account gives any.")
    time_zone: str | None = optional("An IANA name, such as Europe/London.")
    language: str | None = optional("Of its documents: en, de or fr.")
    default_tax_percent: Decimal | None = optional("For lines that state no rate, and whose item has none.")
    taxes_at_destination: bool | None = optional(
        "Whether consumers in other EU states pay their own country's VAT, as under the One-Stop Shop."
    )
    vat_exempt_reason: str | None = optional("For a small business: why it charges no VAT.")
    collected_tax_account: str | None = optional("The journal's account for tax that a marketplace collects.")
    invoice_format: InvoiceFormat | None = optional("For accounts that have none of their own.")
    closed_through: dt.date | None = optional(
        "Closes its books up to this day. An earlier day or null is refused: use reopenPeriod."
    )
    receivable_account: str | None = optional("The journal's account for what is due.")
    prepaid_account: str | None = optional("The journal's account for what was prepaid.")
    revenue_account: str | None = optional("The journal's account for nets.")
    tax_account: str | None = optional("The journal's account for tax.")
    rounding_account: str | None = optional("The journal's account for rounding.")
    accounts_by_rate: list[RateAccountsInput] | None = optional(
        "Replaces the list. The first that matches a rate wins over revenueAccount and taxAccount."
    )
    add_branches: list[str] | None = optional(
        "Codes of branches that it is to have, beside those that it has."
    )


@strawberry.type(description="A customer of one company. Targets take from it what their sources leave out.")
class Account(_Party):
    company: str = field("The company's code.")
    code: str = field("Identifies it within the company.")
    buyer_reference: str | None = field("The reference that it wants on every invoice.")
    payment_days: int | None = field("Days to pay.")
    due_at_month_end: bool | None = field("Whether payment is due at the end of the month that those reach.")
    tax_category: TaxCategory | None = field("How supplies to it are taxed.")
    language: str | None = field("Of its documents. Null: the company's.")
    invoice_format: InvoiceFormat | None = field("Null: the company's.")


@strawberry.input(description="Creates the account, or changes only the fields given. Null clears one.")
class AccountInput(_PartyInput):
    company: str = field("The company's code.")
    code: str = field("Identifies it within the company, as documents give it in `account`.")
    buyer_reference: str | None = optional("The reference that it wants on every invoice.")
    payment_days: int | None = optional("Days to pay.")
    due_at_month_end: bool | None = optional("Make payment due at the end of the month that those reach.")
    tax_category: TaxCategory | None = optional("How supplies to it are taxed.")
    language: str | None = optional("Of its documents: en, de or fr.")
    invoice_format: InvoiceFormat | None = optional("The form in which it gets invoices.")

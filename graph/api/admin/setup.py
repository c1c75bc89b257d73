"""The tenant and its companies."""

import datetime as dt
from typing import Annotated, Any

import strawberry

from db.setup import companies, tenants
from domain.foundation.setup.companies import save_company
from domain.foundation.setup.periods import reopen_period
from domain.foundation.setup.tenants import save_tenant
from graph.context import Info
from graph.describe import EXPECTED, CompanyCode, argument, field, given, optional
from graph.types.documents.parties import Company, CompanyInput
from graph.types.errors import Answer, Payload, answer


def _can_send_mail(info: Info) -> bool:
    return info.context.can_send


@strawberry.type(description="The organisation that the caller belongs to.")
class Tenant:
    name: str = field("Its name.")
    time_zone: str = field("The zone of companies that have none of their own.")
    conversions_enabled: bool = field("False makes every conversion unavailable.")
    can_send_mail: bool = field("Whether a mail server is set up.", _can_send_mail)


@strawberry.input(description="Changes only the fields given.")
class TenantInput:
    time_zone: str | None = optional("An IANA name, such as Europe/London.")
    conversions_enabled: bool | None = optional("False makes every conversion unavailable.")


@strawberry.type(description="The answer to saveTenant.")
class TenantPayload(Payload):
    result: Tenant | None = field("The tenant as it is now.", name="tenant")


@strawberry.type(description="The answer to saveCompany and reopenPeriod.")
class CompanyPayload(Payload):
    result: Company | None = field("The company as it is now.", name="company")


def _tenant(info: Info) -> Any:
    return info.context.one(tenants.by_id(info.context.caller.tenant_id))


def _companies(info: Info) -> Any:
    return info.context.all(companies.visible(info.context.reach))


async def _save_tenant(info: Info, input: Annotated[TenantInput, argument("The changes.")]) -> Answer:
    return await answer(info, save_tenant, given(input))


def _fields(company: CompanyInput) -> dict[str, Any]:
    fields = given(company)
    if company.accounts_by_rate:
        fields["accounts_by_rate"] = list(map(given, company.accounts_by_rate))
    return fields


async def _save_company(
    info: Info,
    input: Annotated[CompanyInput, argument("The company.")],
    expected: Annotated[CompanyInput | None, argument(f"{EXPECTED} The logo is not compared.")] = None,
) -> Answer:
    seen = _fields(expected) if expected else {}
    return await answer(info, save_company, input.code, _fields(input), seen)


async def _reopen_period(
    info: Info,
    company: CompanyCode,
    date_from: Annotated[dt.date | None, argument("The first day to open. Left out: every day.")] = None,
    expected_closed_through: Annotated[
        dt.date | None, argument("The closedThrough that you saw. If it has moved, nothing is reopened.")
    ] = None,
) -> Answer:
    return await answer(info, reopen_period, company, date_from, expected_closed_through)


@strawberry.type
class Query:
    tenant: Tenant = field("The caller's tenant.", _tenant)
    companies: list[Company] = field("The companies in your scope, by code.", _companies)


@strawberry.type
class Mutation:
    save_tenant: TenantPayload = field("Changes the tenant's settings. For admins.", _save_tenant)
    save_company: CompanyPayload = field("Sets a company's details. For admins.", _save_company)
    reopen_period: CompanyPayload = field(
        "Opens a company's books again, from a day onwards. For admins.", _reopen_period
    )

"""The tenant and its companies."""

from typing import Annotated, Any

import strawberry

from db.setup import companies, tenants
from domain.access.tenants import save_tenant
from domain.setup.companies import save_company
from graph.context import Info
from graph.describe import argument, field, given, optional
from graph.types.documents.parties import Company, CompanyInput
from graph.types.errors import Answer, UserError, answer, errors_field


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
class TenantPayload:
    result: Tenant | None = field("The tenant as it is now.", name="tenant")
    errors: list[UserError] = errors_field()


@strawberry.type(description="The answer to saveCompany.")
class CompanyPayload:
    result: Company | None = field("The company as it is now.", name="company")
    errors: list[UserError] = errors_field()


def _tenant(info: Info) -> Any:
    return info.context.one(tenants.by_id(info.context.caller.tenant_id))


def _companies(info: Info) -> Any:
    return info.context.all(companies.visible(info.context.reach))


async def _save_tenant(info: Info, input: Annotated[TenantInput, argument("The changes.")]) -> Answer:
    return await answer(save_tenant(info.context.db, info.context.caller, given(input)))


async def _save_company(info: Info, input: Annotated[CompanyInput, argument("The company.")]) -> Answer:
    changes = given(input)
    if input.accounts_by_rate:
        changes["accounts_by_rate"] = list(map(given, input.accounts_by_rate))
    return await answer(save_company(info.context.db, info.context.caller, input.code, changes))


@strawberry.type
class Query:
    tenant: Tenant = field("The caller's tenant.", _tenant)
    companies: list[Company] = field("The companies in your scope, by code.", _companies)


@strawberry.type
class Mutation:
    save_tenant: TenantPayload = field("Changes the tenant's settings. For admins.", _save_tenant)
    save_company: CompanyPayload = field("Sets a company's details. For admins.", _save_company)

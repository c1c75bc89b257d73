"""The tenant, its companies and its number series."""

from typing import Annotated, Any

import strawberry

from db.model.setup import SeriesRow
from db.setup import companies, tenants
from domain.access.tenants import save_tenant
from domain.setup.companies import save_company
from domain.setup.series import list_series, save_series
from graph.context import Info
from graph.describe import argument, field, filled, given, optional
from graph.types.errors import Answer, UserError, answer, errors_field
from graph.types.parties import Company, CompanyInput


@strawberry.type(description="The organisation that the caller belongs to.")
class Tenant:
    name: str = field("Its name.")
    time_zone: str = field("The zone of companies that have none of their own.")
    conversions_enabled: bool = field("False makes every conversion unavailable.")


@strawberry.input(description="Changes only the fields given.")
class TenantInput:
    time_zone: str | None = optional("An IANA name, such as Europe/London.")
    conversions_enabled: bool | None = optional("False makes every conversion unavailable.")


@strawberry.type(
    description="How one company's documents of one kind, or the tenant's batches, are numbered."
)
class Series:
    company: str | None = field("Null for batch numbers.", lambda root: root.company or None)
    kind: str | None = field("Null for batch numbers.", lambda root: root.kind or None)
    pattern: str = field("Text around {number}, and perhaps {year} and {branch}.")
    width: int = field("{number} is padded with zeros to this many digits.")
    first_number: int = field("Where it starts, and restarts each year.")
    yearly_restart: bool = field("Whether each year of the document's date counts afresh.")
    issued: int = field(
        "How many numbers it has given since it was last changed.", lambda root: sum(root.issued.values())
    )


@strawberry.input(
    description="Sets a series, changing only the fields given. A changed series starts afresh."
)
class SeriesInput:
    company: str | None = optional("Leave out company and kind for batch numbers.")
    kind: str | None = optional("The kind of document.")
    pattern: str | None = optional("Such as INV-{year}-{branch}-{number}.")
    width: int | None = optional("From 1 to 18. 6 when new.")
    first_number: int | None = optional("Must lie past every number of this form that exists.")
    yearly_restart: bool | None = optional("Needs {year} in the pattern.")


@strawberry.type(description="The answer to saveTenant.")
class TenantPayload:
    result: Tenant | None = field("The tenant as it is now.", name="tenant")
    errors: list[UserError] = errors_field()


@strawberry.type(description="The answer to saveCompany.")
class CompanyPayload:
    result: Company | None = field("The company as it is now.", name="company")
    errors: list[UserError] = errors_field()


@strawberry.type(description="The answer to saveSeries.")
class SeriesPayload:
    result: Series | None = field("The series as it is now.", name="series")
    errors: list[UserError] = errors_field()


def _tenant(info: Info) -> Any:
    return info.context.one(tenants.by_id(info.context.caller.tenant_id))


def _companies(info: Info) -> Any:
    return info.context.all(companies.visible(info.context.reach))


async def _series(info: Info) -> list[SeriesRow]:
    return await list_series(info.context, info.context.caller)


async def _save_tenant(info: Info, input: Annotated[TenantInput, argument("The changes.")]) -> Answer:
    return await answer(save_tenant(info.context.db, info.context.caller, given(input)))


async def _save_company(info: Info, input: Annotated[CompanyInput, argument("The company.")]) -> Answer:
    return await answer(save_company(info.context.db, info.context.caller, input.code, given(input)))


async def _save_series(info: Info, input: Annotated[SeriesInput, argument("The series.")]) -> Answer:
    changes = filled(input)
    company, kind = changes.pop("company", None), changes.pop("kind", None)
    return await answer(save_series(info.context.db, info.context.caller, company, kind, changes))


@strawberry.type
class Query:
    tenant: Tenant = field("The caller's tenant.", _tenant)
    companies: list[Company] = field("The companies in your scope, by code.", _companies)
    series: list[Series] = field("The number series that are set up or in use. For admins.", _series)


@strawberry.type
class Mutation:
    save_tenant: TenantPayload = field("Changes the tenant's settings. For admins.", _save_tenant)
    save_company: CompanyPayload = field("Sets a company's details. For admins.", _save_company)
    save_series: SeriesPayload = field("Sets a number series. For admins.", _save_series)

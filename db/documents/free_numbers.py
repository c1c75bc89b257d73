"""Finding a number that no document has."""

from db.core.statement import Statement, sql


def last_serial(tenant_id: int, kind: str, company: str, prefix: str, width: int) -> Statement[int]:
    """Of the numbers that are the prefix and so many digits. A deleted document keeps its number."""
    highest = """(select substr(number, length($prefix) + 1)::int from {}
        where number between $first and $last and substr(number, length($prefix) + 1) ~ $digits
            and (tenant_id, kind, company) is not distinct from ($tenant::int, $kind::text, $company::text)
        order by number desc limit 1)"""
    return sql(
        f"select greatest(0, {highest.format('documents')}, {highest.format('deleted_documents')})",
        tenant=tenant_id,
        kind=kind,
        company=company,
        prefix=prefix,
        first=prefix + "0" * width,
        last=prefix + "9" * width,
        digits=f"^[0-9]{{{width}}}$",
    ).returning(int)

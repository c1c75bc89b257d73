"""Sending a file to the import routes."""

from tests.support.client import parse

PLACE = [("set", "company=ACME"), ("set", "branch=NORTH")]
CONSTANTS = [*PLACE, ("set", "currency=GBP")]
HEADER = "number,date,item,quantity,unitPrice\n"


def rows(count, start=1):
    return "".join(f"SO-{n},2026-03-02,TEA,1,2\n" for n in range(start, start + count))


async def trickle(finish):
    """A file that does not end until the event is set."""
    yield (HEADER + rows(2_000)).encode()
    await finish.wait()


async def upload(client, content, *query, to="documents", constants=CONSTANTS):
    response = await client.site.http.post(
        f"/imports/{to}", content=content, params=[*constants, *query], headers=client.headers
    )
    return response.status_code, parse(response.text)


def counts(report):
    return report.total, report.created, report.changed, report.unchanged, report.skipped


def places(report):
    return [(problem.row, problem.column, problem.document) for problem in report.problems]


async def invoiced(api):
    """Bills every open order without stock, and returns the invoices' totals."""
    await api.define(checksStock=False)
    await api.convert(allMatching={})
    return [f"{each.totalAmount} {each.currency}" for each in await api.documents()]

"""Steps that the tests of confirmation files share."""

from tests.imports.uploading import upload
from tests.support.builders import INVOICING, line, order

HEADER = "number,reference,item,quantity\n"


async def two_orders(api):
    """Each of 10 TEA and 10 JAM."""
    return await api.stocked(*(order(number, line(), line(item="JAM")) for number in ("SO-1", "SO-2")))


async def send_file(api, content, *query, conversion=INVOICING, status=200):
    code, report = await upload(
        api, content, *query, to="confirmations", constants=[("conversion", conversion)]
    )
    assert code == status, report
    return report

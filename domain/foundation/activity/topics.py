"""Who may read an entry: whoever may see the thing that it tells of."""

from db.model.activity import Topic
from db.model.batches import BatchRow
from db.model.codes import Role
from db.model.documents import Document
from db.model.kinds import SALES_ORDER

ADMINS = Topic(role=Role.ADMIN)
EVERYONE = Topic(scopes=())


def of_document(document: Document) -> Topic:
    return Topic(document.company, document.branch, document.kind, document.conversion_key, document.batch_id)


def of_batch(batch: BatchRow) -> Topic:
    return Topic(batch.company, batch.branch, conversion_key=batch.conversion_key, batch_id=batch.id).about(
        "batch", batch.id
    )


def of_whole_company(company: str) -> Topic:
    """Its accounts and rates."""
    return Topic(company, kind=SALES_ORDER).about("lists", company)


def of_company(code: str) -> Topic:
    """A scope in any of its branches will do."""
    return Topic(code, scopes=[{"company": code}]).about("company", code)


def of_layout(key: str) -> Topic:
    return Topic(role=Role.OPERATOR).about("layout", key)


def of_conversion(key: str) -> Topic:
    return EVERYONE._replace(conversion_key=key).about("conversion", key)

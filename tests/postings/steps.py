"""Steps that the tests of postings share."""

from tests.documents.steps import numbers

NOTICES = "{ code message path documentId }"
POSTINGS = "postings { system externalId error inProgress recordedAt }"


def posting(document, system="erp", **news):
    return {"documentId": document.id, "system": system, **(news or {"externalId": f"X{document.id}"})}


async def record(api, *postings, **arguments):
    selection = f"documents {{ number {POSTINGS} }} ignored {NOTICES} rejected {NOTICES}"
    return await api.call("recordPostings", selection, postings=postings, **arguments)


async def post(api, *documents, **news):
    assert (await record(api, *(posting(each, **news) for each in documents))).errors == []


async def to_post(api, system="erp", kind="Invoice", first=50, **wanted):
    wanted["notPostedTo"] = system
    return numbers(
        (await api.call("documents", "nodes { number }", kind=kind, filter=wanted, first=first)).nodes
    )

"""Steps that send documents and change accounts' addresses, each taken through the API and in the model."""

from tests.invoicing.steps import set_account
from tests.mail.steps import make_due, post_due
from tests.model import mailing
from tests.model.comparison import compare
from tests.model.documents import ACCOUNTS, CREDIT, INVOICE
from tests.support.builders import ids


async def change_accounts_address(world, random):
    account = random.choice([each for each in ACCOUNTS if each])
    is_removed = world.books.addresses.get(account) and random.random() < 0.7
    address = None if is_removed else f"{account}-{next(world.serials)}@account.example"
    await set_account(world.api, account, email=address)
    world.books.addresses[account] = address


async def ask_to_send(world, random):
    await compare(world.api, world.books)  # which gives the newest documents their ids
    standing = [each for each in world.known(INVOICE) + world.known(CREDIT) if each.status != "VOID"]
    if documents := [each for each in standing if random.random() < 0.7]:
        await world.api.do("sendDocuments", documentIds=ids(documents), resend=True)
        world.books.to_send.update(documents)


async def meet_an_outage(world, random):
    """The waiting mails are then written, and later steps may outdate their addresses."""
    await ask_to_send(world, random)
    world.inbox.on_mail = lambda sender: "421 Try again later"
    await _post(world)
    world.inbox.on_mail = lambda sender: None
    failed = await world.site.sql("select document_id::text from mails where is_latest and status = 'FAILED'")
    given_up = {each for each in world.books.to_send if each.id in {row[0] for row in failed}}
    assert not any(mailing.recipient(world.books, each) for each in given_up)
    world.books.to_send -= given_up


async def deliver(world, random):
    books, inbox, earlier = world.books, world.inbox, len(world.inbox.contents)
    await _post(world)
    arrived = [
        (message["Subject"].split()[-1], address)
        for message, address in zip(inbox.messages[earlier:], inbox.recipients[earlier:], strict=True)
    ]
    due = {each: to for each in books.to_send if (to := mailing.recipient(books, each))}
    assert sorted(arrived) == sorted((each.number, address) for each, address in due.items())
    for document, address in due.items():
        assert address.partition("-")[0] in (str(document.buyer), document.account)
    books.sent |= due.keys()
    books.mailed |= due.items()
    books.to_send.clear()


async def _post(world):
    await make_due(world.site)
    await post_due(world.site, **world.inbox.settings)

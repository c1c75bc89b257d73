"""PDFs against the first release, e-invoices against their libraries, and the memory that both take."""

import asyncio
import io
import time
import zipfile
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from random import Random
from statistics import median
from string import ascii_lowercase
from typing import Any, NamedTuple

import asyncpg
import psutil
from aiosmtpd.handlers import Sink
from aiosmtpd.smtp import SMTP

from bench import figures, orders
from bench.baselines import e_invoice_libraries
from bench.baselines.release import COMMIT, released_installation
from bench.installation import Installation, Options, forget_peak, installation, peak_megabytes
from cli.runtime import database
from cli.settings import Settings
from db.documents import exports
from db.model.access import Reach
from db.model.documents import Document
from domain.basics.checks import TEXT_LENGTH
from domain.basics.limits import LINES_IN_DOCUMENT
from domain.documents.loading import with_lines

SINGLE_PRINTS = 5  # in each round
LARGE_PRINT = 500
PEPPOL_FILES = 1_000
FACTUR_X_FILES = 100
MEGABYTES = 250

_SELLER = {
    "code": orders.COMPANY,
    "name": "Nordkai Fasteners GmbH",
    "address": "Speicherweg 12",
    "postalCode": "20457",
    "city": "Hamburg",
    "country": "DE",
    "taxId": "DE136695976",
    "email": "billing@nordkai.example",
    "endpoint": "9930:DE136695976",
    "iban": "DE89370400440532013000",
    "bic": "COBADEFFXXX",
    "footer": "Goods remain ours until they are paid for.",
}
_BUYER = {
    "currency": "EUR",
    "accountPostalCode": "44000",
    "accountCity": "Nantes",
    "accountCountry": "FR",
    "accountTaxId": "FR40303265045",
    "accountEndpoint": "0002:303265045",
}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float


async def pdfs(options: Options) -> None:
    """The release knows no bank details or payment code, so both sides print invoices without."""
    async with installation(options) as ours, released_installation(options) as theirs:
        for path, invoices, prints, goal in [
            ("One invoice's PDF", 1, SINGLE_PRINTS * options.rounds, 4),
            (f"{LARGE_PRINT} in one print", LARGE_PRINT, options.rounds, 2.5),
        ]:
            turns = [[await _print(site, invoices) for site in (ours, theirs)] for _ in range(prints)]
            own, released = (_median(costs) for costs in zip(*turns, strict=True))
            detail = f"{figures.times(own.seconds, released.seconds)}; "
            detail += f"CPU {figures.times(own.cpu_seconds, released.cpu_seconds)}"
            figures.at_least(f"{path}, against {COMMIT}", released.seconds / own.seconds, goal, detail)


async def _print(site: Installation, invoices: int) -> Cost:
    """Of invoices that were never printed, from asking to the last byte."""
    _, made = await site.client.convert(documentIds=await site.new_orders([5] * invoices))

    async def ask_and_fetch() -> bytes:
        return await site.client.download(await site.client.print_url(made["id"]))

    return (await _cost(site, ask_and_fetch))[0]


def _median(costs: Sequence[Cost]) -> Cost:
    return Cost(*map(median, zip(*costs, strict=True)))


async def e_invoices(options: Options) -> None:
    async with installation(options) as site:
        peppol, factur_x = [], []
        for _ in range(options.rounds):
            ours, files = await _zip(site, await _whole_invoices(site, "PEPPOL", [5] * PEPPOL_FILES))
            peppol.append((ours, e_invoice_libraries.peppol_cpu_seconds(files)))
            batch_id = await _whole_invoices(site, "FACTUR_X", [5] * FACTUR_X_FILES)
            ours, files = await _zip(site, batch_id)
            documents = await _documents(site, batch_id)
            factur_x.append((ours, e_invoice_libraries.factur_x_cpu_seconds(documents, files)))
    for path, count, turns in [
        ("Peppol files in a ZIP, against `factur-x`", PEPPOL_FILES, peppol),
        ("Factur-X files in a ZIP, against typst and `factur-x`", FACTUR_X_FILES, factur_x),
    ]:
        own, theirs = (count / median(seconds) for seconds in zip(*turns, strict=True))
        figures.at_least(path, own / theirs, 2, figures.rates(own, theirs, "files per CPU second"))


async def _whole_invoices(
    site: Installation, invoice_format: str, sizes: list[int], *, is_wordy: bool = False
) -> str:
    """With all that an e-invoice needs, and a payment code. Returns the id of their batch."""
    saving = "mutation($c: CompanyInput!) { saveCompany(input: $c) { errors { message } } }"
    await site.client.ask(saving, c=_SELLER | {"invoiceFormat": invoice_format})
    await site.client.save(
        order
        | _BUYER
        | {
            "accountAddress": f"{site.chance.randint(1, 200)} quai des Forges",
            "accountEmail": f"{order['account']}@buyers.example",
            "buyerReference": f"PO {site.chance.randrange(10**6)}",
        }
        | ({"lines": [_wordy(line, site.chance) for line in order["lines"]]} if is_wordy else {})
        for order in orders.documents(sizes, site.chance)
    )
    _, made = await site.client.convert(allMatching={})
    assert made["succeededLines"] == sum(sizes), made
    return str(made["id"])


def _wordy(line: dict[str, Any], chance: Random) -> dict[str, Any]:
    """With the longest description, which hardly compresses and takes two bytes a character in memory."""
    return line | {"description": "".join(chance.choices(f"{ascii_lowercase}é’     ", k=TEXT_LENGTH))}


async def _zip(site: Installation, batch_id: str) -> tuple[float, list[bytes]]:
    """The CPU seconds, and the files."""
    cost, content = await _cost(site, lambda: site.client.download(f"/batches/{batch_id}/documents.zip"))
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        assert not any(name.endswith("error.txt") for name in archive.namelist())
        return cost.cpu_seconds, list(map(archive.read, archive.namelist()))


async def _documents(site: Installation, batch_id: str) -> Sequence[Document]:
    async with database(site.urls, Settings()) as db:
        page = await exports.made_documents(Reach(1), int(batch_id)).page(db, FACTUR_X_FILES, None)
        return await with_lines(db, page.rows)


async def _cost(site: Installation, fetch: Callable[[], Awaitable[bytes]]) -> tuple[Cost, bytes]:
    """CPU seconds are those of the API, its typesetters and PostgreSQL."""
    connection = await asyncpg.connect(site.urls.database_url)
    postgres = psutil.Process(connection.get_server_pid()).parent()
    await connection.close()
    assert postgres
    before, started = _family_cpu_seconds(site.api, postgres), time.perf_counter()
    content = await fetch()
    return Cost(time.perf_counter() - started, _family_cpu_seconds(site.api, postgres) - before), content


def _family_cpu_seconds(*parents: psutil.Process) -> float:
    """With their children's, ended or not."""
    spent = 0.0
    for process in (each for parent in parents for each in (parent, *parent.children())):
        with suppress(psutil.NoSuchProcess):
            spent += sum(process.cpu_times()[:4])
    return spent


async def memory(options: Options) -> None:
    """Each peak is given after a third as many documents too, to show whether it grows."""
    server = await asyncio.get_running_loop().create_server(
        lambda: SMTP(Sink(), hostname="sink"), "127.0.0.1"
    )
    url = f"smtp://127.0.0.1:{server.sockets[0].getsockname()[1]}"
    async with server, installation(options, SMTP_URL=url, SMTP_SENDER="invoices@bench.example") as site:
        counts = options.documents // 3, options.documents
        batch_ids = [await _whole_invoices(site, "FACTUR_X", [5] * count) for count in counts]
        for process in (site.api, site.workers[0]):
            forget_peak(process)  # Saving and converting are measured elsewhere.
        peaks = [
            await asyncio.gather(
                _peaks("the API", site.api, _discard_zip(site, each)),
                _peaks("the worker", site.workers[0], _send(site, each)),
            )
            for each in batch_ids
        ]
        for activity, fewer, all_ in zip(("zipping", "sending"), *peaks, strict=True):
            for name, peak in all_.items():
                path = f"Peak memory of {name}, {activity} {options.documents:,} Factur-X files"
                figures.at_most(path, peak, MEGABYTES, f"MB; {fewer[name]:.0f} for a third as many")
        longest = await _whole_invoices(site, "FACTUR_X", [LINES_IN_DOCUMENT], is_wordy=True)
        await site.restart()
        for name, peak in (await _peaks("the API", site.api, _discard_zip(site, longest))).items():
            size = f"{LINES_IN_DOCUMENT:,} lines of {TEXT_LENGTH:,} characters"
            figures.at_most(f"Peak memory of {name}, with one of {size}", peak, MEGABYTES, "MB")


async def _discard_zip(site: Installation, batch_id: str) -> None:
    async with site.client.http.stream("GET", f"/batches/{batch_id}/documents.zip") as response:
        async for _ in response.raise_for_status().aiter_raw():
            pass


async def _send(site: Installation, batch_id: str) -> None:
    await site.client.change("sendBatchDocuments", f"batchId: {batch_id}")
    query = f"{{ batch(id: {batch_id}) {{ mailCounts {{ waiting failed }} }} }}"
    while (counts := (await site.client.ask(query))["mailCounts"])["waiting"]:
        await asyncio.sleep(1)
    assert not counts["failed"]


async def _peaks(name: str, process: psutil.Process, activity: Awaitable[None]) -> dict[str, float]:
    """Typesetters are read as it goes, since each is replaced after a while."""
    running, typesetters = asyncio.ensure_future(activity), []
    while not running.done():
        await asyncio.wait([running], timeout=1)
        with suppress(OSError, IndexError):  # it has just ended
            typesetters += [peak_megabytes(child) for child in process.children()]
    await running
    return {name: peak_megabytes(process), "its typesetter": max(typesetters)}

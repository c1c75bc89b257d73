"""Steps that put stock and quantity back, each taken through the API and in the model."""

from tests.model.documents import CREDIT, INVOICE, ITEMS, NOTE
from tests.model.steps.choices import some_quantity, text
from tests.support.builders import codes


async def count_stock(world, random):
    branch = random.choice(world.plan.branches)
    levels = {item: some_quantity(random, most=15) for item in random.sample(ITEMS, 2)}
    await world.api.stock(branch=branch, **{item: text(on_hand) for item, on_hand in levels.items()})
    for item, on_hand in levels.items():
        world.books.stock[branch, item] = on_hand


async def fill_shelves(world, random):
    for branch in world.plan.branches:
        await world.api.stock(branch=branch, **dict.fromkeys(ITEMS, 30))
        dict.update(world.books.stock, {(branch, item): 30 for item in ITEMS})


async def void(world, random):
    """A chain is voided from its end. Having voided an invoice, this may go on to one of its notes."""
    in_use = [note for note in world.known(NOTE) if world.books.is_committed(note.lines)]
    candidates = (random.random() < 0.3 and in_use) or world.known(NOTE) + world.known(INVOICE)
    candidates = (random.random() < 0.6 and world.known(CREDIT)) or candidates
    while candidates:
        made, holds_sources = random.choice(candidates), random.random() < 0.2
        refusal = world.books.why_not_void(made)
        payload = await world.api.call("voidDocuments", documentIds=[made.id], holdSources=holds_sources)
        assert codes(payload.errors) == ([refusal] if refusal else [])
        if not refusal:
            world.books.void(made, holds_sources=holds_sources)
        sources = [line.source.document for line in made.lines if line.source]
        candidates = [source for source in sources if source.made_by and random.random() < 0.5]

"""What must hold of every view."""

import pytest

from tests.e2e.console.billing.tour import billing_tour
from tests.e2e.console.converting.tour import converting_tour
from tests.e2e.console.crediting.tour import crediting_tour
from tests.e2e.console.depot.tour import depot_tour
from tests.e2e.console.driver import DESKTOP, PHONE
from tests.e2e.console.editing.tour import editing_tour
from tests.e2e.console.running.tour import running_tour
from tests.e2e.console.tour import tour
from tests.e2e.node import E2E
from tests.webhooks.receiver import QUICK

VIOLATIONS = """async () =>
    (await axe.run({ iframes: false, resultTypes: ["violations"] })).violations
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`)"""


@pytest.fixture
def settings(inbox):
    return inbox.settings | QUICK


@pytest.mark.timeout(600)
@pytest.mark.parametrize(
    "walk", [tour, converting_tour, billing_tour, running_tour, editing_tour, crediting_tour, depot_tour]
)
async def test_every_view_is_accessible_fits_a_phone_and_shows_markup_as_text(console, site, api, walk):
    page, found = console.page, []
    await page.add_init_script(path=E2E / "node_modules/axe-core/axe.min.js")
    async for view in walk(console, site, api):
        await console.settled()
        for size, scheme in ((PHONE, "light"), (DESKTOP, "dark"), (DESKTOP, "light")):
            await page.set_viewport_size(size)
            await page.emulate_media(color_scheme=scheme)
            faults = await page.evaluate(VIOLATIONS) + await console.sideways_scrollers()
            found += [(view, size["width"], scheme, fault) for fault in faults]
        assert await page.locator("img[src=x]").count() == 0
    assert found == []

"""One small order, from submit to pushed final state."""

import asyncio
from statistics import median

from bench import figures
from bench.baselines import stock_arq
from bench.installation import Installation, Options, installation


async def median_seconds(site: Installation, order_ids: list[str]) -> float:
    seconds = []
    for order_id in order_ids:
        await asyncio.sleep(site.chance.uniform(0.02, 0.15))
        seconds.append((await site.client.convert(documentIds=[order_id]))[0])
    return median(seconds)


async def small_order(options: Options) -> None:
    async with installation(options) as site:
        ours = await median_seconds(site, await site.new_orders([5] * 51))
        theirs = await stock_arq.median_pick_up_seconds(site.urls.redis_url, site.chance)
    figures.at_most(
        "One 5-line order, against a stock ARQ pick-up", ours / theirs, 1 / 3, figures.times(ours, theirs)
    )

"""What the first release could do already, timed by turns on it and on this tree."""

from collections.abc import Awaitable, Callable
from functools import partial

from bench import api_cost, conversion, figures, latency, operations, orders, scale
from bench.baselines.release import COMMIT, released_installation
from bench.installation import Installation, Options, installation, peak_megabytes

GOAL = 0.9

Figures = dict[str, float]


async def against_the_release(options: Options) -> None:
    for measure in (operations.one_round, _other_conversions):
        for name, now, then in await _by_turns(options, measure):
            if name != operations.PREVIEW:  # the release's did not run the action
                figures.at_least(f"{name}, against {COMMIT}", now / then, GOAL, figures.rates(now, then))
    for name, now, then in await _by_turns(options, _small_requests):
        figures.at_least(f"{name}, against {COMMIT}", then / now, GOAL, figures.times(now, then))
    for name, now, then in await _by_turns(options, partial(_memory, options.large_lines // 10), rounds=1):
        figures.at_most(f"{name}, against {COMMIT}", now / then, 1.1, f"{now:.0f} against {then:.0f} MB")


async def _by_turns(
    options: Options, measure: Callable[[Installation], Awaitable[Figures]], rounds: int | None = None
) -> list[tuple[str, float, float]]:
    async with installation(options) as ours, released_installation(options) as theirs:
        turns = [[await measure(site) for site in (ours, theirs)] for _ in range(rounds or options.rounds)]
    now, then = map(figures.medians, zip(*turns, strict=True))
    return [(name, now[name], then[name]) for name in now]


async def _other_conversions(site: Installation) -> Figures:
    one_line = await conversion.rate(site, orders.even(conversion.LINES, 1))
    _, watched = await api_cost.watch_conversion(site, api_cost.SUBSCRIBERS)
    return {"One-line orders": one_line, f"Conversion with {api_cost.SUBSCRIBERS:,} subscribers": watched}


async def _small_requests(site: Installation) -> Figures:
    one_order = await latency.median_seconds(site, await site.new_orders([5] * 31))
    _, made = await site.client.convert(documentIds=await site.new_orders(orders.even(5_000)))
    await scale.open_work(site)
    return {"One 5-line order": one_order, **await scale.page_seconds(site, made["id"])}


async def _memory(lines: int, site: Installation) -> Figures:
    await scale.select_all(site, lines)
    return {
        "Peak memory of the worker": peak_megabytes(site.workers[0]),
        "Peak memory of the API": peak_megabytes(site.api),
    }

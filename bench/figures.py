"""Taking a figure, and reporting it against its goal."""

import time
from collections.abc import Awaitable, Mapping, Sequence
from statistics import median
from typing import TypeVar

Result = TypeVar("Result")


async def timed(operation: Awaitable[Result]) -> tuple[float, Result]:
    started = time.perf_counter()
    result = await operation
    return time.perf_counter() - started, result


def medians(rounds: Sequence[Mapping[str, float]]) -> dict[str, float]:
    return {name: median(each[name] for each in rounds) for name in rounds[0]}


def at_least(path: str, ratio: float, goal: float, detail: str) -> None:
    _report(path, ratio, f"≥ {goal:g}", ratio >= goal, detail)


def at_most(path: str, ratio: float, goal: float, detail: str) -> None:
    _report(path, ratio, f"≤ {goal:.3g}", ratio <= goal, detail)


def note(path: str, ratio: float, detail: str) -> None:
    print(f"| {path} | {ratio:.2f} | | {detail} |", flush=True)


def heading() -> None:
    print("| Path | Result | Goal | Measured |\n|---|--:|--:|---|")


def _report(path: str, ratio: float, goal: str, is_met: bool, detail: str) -> None:
    shown = f"{ratio:.0f}" if ratio >= 20 else f"{ratio:.2f}"
    print(f"| {path} | {shown} | {goal}{'' if is_met else ', missed'} | {detail} |", flush=True)


def rates(ours: float, theirs: float, unit: str = "lines/s") -> str:
    return f"{ours:,.0f} against {theirs:,.0f} {unit}"


def times(ours: float, theirs: float) -> str:
    scale, unit = (1000, "ms") if max(ours, theirs) < 2 else (1, "s")
    return f"{ours * scale:,.1f} against {theirs * scale:,.1f} {unit}"

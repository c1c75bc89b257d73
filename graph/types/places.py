"""Companies and branches that a write has created."""

from typing import Any

import strawberry

from graph.describe import field


@strawberry.type(description="A company, or one of its branches.")
class Place:
    company: str = field("The company's code.")
    branch: str | None = field("Null: the company itself.")


def new_places_field() -> Any:
    return field(
        "The companies and branches that this call named first, and so created.",
        lambda root: root.result.new_places if root.result else [],
    )

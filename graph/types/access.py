"""Users and their keys."""

import datetime as dt

import strawberry

from db.model.access import Grant, Place
from db.model.codes import Role
from db.setup.users import UserRow
from graph.describe import field, filled, optional


@strawberry.type(description="A person or system that calls the API.")
class User:
    id: strawberry.ID = field("Its id.")
    name: str = field("Its name.")


@strawberry.type(description="A company, or one of its branches.")
class Scope:
    company: str = field("The company's code.")
    branch: str | None = field("Null: every branch.")


@strawberry.type(description="Whoever is calling.")
class Viewer:
    user: User = field("Who they are.", lambda root: UserRow(root.user_id, root.user_name))
    role: Role = field("What they may do.")
    scopes: list[Scope] | None = field("Where. Null: the whole tenant.", lambda root: root.reach.places)
    default_company: str | None = field("The company that a screen should start on.")
    default_branch: str | None = field("The branch that a screen should start on.")
    expires_at: dt.datetime | None = field("When their credential expires.")


@strawberry.type(description="An API key, without its secret.")
class ApiKey:
    id: strawberry.ID = field("Its id.")
    user: User = field("Whose it is.", lambda root: UserRow(root.user_id, root.user_name))
    hint: str = field("The last characters of its secret.")
    role: Role = field("What it may do.")
    scopes: list[Scope] | None = field("Where. Null: the whole tenant.")
    conversions: list[str] | None = field("With which conversions. Null: all.")
    created_at: dt.datetime = field("When it was made.")
    expires_at: dt.datetime | None = field("When it stops working.")
    revoked_at: dt.datetime | None = field("When it was revoked.")


@strawberry.input(description="A company, or one of its branches.")
class ScopeInput:
    company: str = field("The company's code.")
    branch: str | None = optional("Left out: every branch.")


@strawberry.input(description="A new API key.")
class ApiKeyInput:
    user_name: str = field("Whose it is. Keys with the same name belong to the same user.")
    role: Role = field("What it may do.")
    scopes: list[ScopeInput] | None = optional("Left out: the whole tenant. Empty: nothing.")
    conversions: list[str] | None = optional("Their keys. Left out: all. Empty: none.")
    default_company: str | None = optional("The company that a screen should start on.")
    default_branch: str | None = optional("The branch that a screen should start on.")
    expires_at: dt.datetime | None = optional("Left out: never.")


def to_grant(given: ApiKeyInput) -> Grant:
    values = filled(given)
    del values["user_name"]
    if "scopes" in values:
        values["scopes"] = tuple(Place(**filled(scope)) for scope in values["scopes"])
    return Grant(**values)

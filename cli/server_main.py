"""The commands that need the server's packages. `cli.main` lists them and hands over."""

import sys

import typer
from pydantic import ValidationError

from cli.demo.command import demo
from cli.embedded import EmbeddedError
from cli.listening import PortInUse
from cli.runtime import NotMigrated, database_trouble
from cli.server_commands import audit, create_tenant, issue_key, migrate, serve, worker
from cli.settings import PREFIX
from db.core.errors import DatabaseUnavailable
from domain.basics.errors import Refusal

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
tenant = typer.Typer(help="Create tenants and recover their admin access.", no_args_is_help=True)
tenant.command("create")(create_tenant)
tenant.command("key")(issue_key)

for command in (demo, serve, worker, migrate, audit):
    app.command()(command)
app.add_typer(tenant, name="tenant")


def main() -> None:
    try:
        app()
    except ValidationError as invalid:  # without the values, which may hold a password
        sys.exit("\n".join(_setting_problem(error["loc"], error["msg"]) for error in invalid.errors()))
    except DatabaseUnavailable as error:
        sys.exit(database_trouble(error))
    except (Refusal, EmbeddedError, NotMigrated, PortInUse) as error:
        sys.exit(str(error))


def _setting_problem(location: tuple[int | str, ...], message: str) -> str:
    return f"{PREFIX}{str(location[0]).upper()}: {message}" if location else f"Settings: {message}"

"""The commands that need the server's packages. `cli.main` lists them and hands over."""

import sys

import typer
from pydantic import ValidationError

from cli import demo, server_commands
from cli.api_server import PortInUse
from cli.embedded import EmbeddedError
from cli.runtime import NotMigrated, database_trouble
from cli.settings import PREFIX
from db.core.errors import DatabaseUnavailable
from domain.errors import Refusal

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
tenant = typer.Typer(help="Create tenants and recover their admin access.", no_args_is_help=True)
tenant.command("create")(server_commands.create_tenant)
tenant.command("key")(server_commands.issue_key)

app.command()(demo.demo)
for command in (
    server_commands.serve,
    server_commands.worker,
    server_commands.migrate,
    server_commands.audit,
):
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

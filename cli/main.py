"""The `batchwright` command."""

from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated

import typer

from cli.client.commands import (
    activity,
    books,
    company_rates,
    conversions,
    correcting,
    crediting,
    downloading,
    exporting,
    importing,
    layouts,
    reopening,
    sending,
    setting_up,
    showing,
    submitting,
    supervising,
    voiding,
    watching,
)

# Loading the server takes seconds, so here its commands are only names.
SERVER_COMMANDS = {
    "demo": "Try everything, with embedded servers and sample orders.",
    "serve": "Serve the API and the console.",
    "worker": "Run one worker.",
    "migrate": "Create or update the database's tables.",
    "tenant": "Create tenants and recover their admin access.",
    "audit": "Check the promises against the stored data.",
}

app = typer.Typer(
    help="Converts business documents into their next document, in background batches.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"batchwright {version('batchwright')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    pass


def _hand_over_to_server() -> None:
    from cli.server_main import main as server_main

    server_main()  # reads the command line anew


for name, summary in SERVER_COMMANDS.items():
    app.command(
        name,
        help=summary,
        rich_help_panel="Server commands",
        add_help_option=False,
        context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
    )(_hand_over_to_server)

CLIENT_COMMANDS: dict[str, Callable[..., None]] = {
    "import": importing.import_files,
    "layout": layouts.layout,
    "submit": submitting.submit,
    "watch": watching.watch,
    "batches": supervising.batches,
    "retry": supervising.retry,
    "cancel": supervising.cancel,
    "show": showing.show,
    "credit": crediting.credit,
    "rebill": correcting.rebill,
    "differences": correcting.differences,
    "void": voiding.void,
    "reopen": reopening.reopen,
    "send": sending.send,
    "download": downloading.download,
    "export": exporting.export,
    "summary": books.summary,
    "books": books.books,
    "activity": activity.activity,
    "company": setting_up.company,
    "account": setting_up.account,
    "item-rates": company_rates.item_rates,
    "exchange-rates": company_rates.exchange_rates,
    "series": setting_up.series,
    "conversion": conversions.conversion,
}
for name, command in CLIENT_COMMANDS.items():
    app.command(name, rich_help_panel="Client commands (set BATCHWRIGHT_URL and BATCHWRIGHT_API_KEY)")(
        command
    )


def main() -> None:
    app()

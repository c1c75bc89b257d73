import pytest

from cli.settings import Settings
from domain.mail.deliver import Mailer, tenants_with_mail
from domain.outbox.pace import Pace
from domain.printing.printer import Printer


@pytest.fixture
def settings(inbox):
    return inbox.settings


@pytest.fixture
def post(site, settings):
    """Attempts every mail that is due, as a worker would."""

    async def attempt_due(**changes):
        mailer = Mailer(Printer(site.db), Settings(**settings | changes).mail_server, Pace(lambda: False))
        for queue in await tenants_with_mail(site.db):
            await mailer.send_due(site.db.serving(queue.tenant_id), queue)

    return attempt_due

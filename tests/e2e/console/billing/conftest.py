import pytest

from tests.webhooks.receiver import QUICK


@pytest.fixture
def settings(inbox):
    return inbox.settings | QUICK

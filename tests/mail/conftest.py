import pytest

from tests.mail.steps import post_due


@pytest.fixture
def settings(inbox):
    return inbox.settings


@pytest.fixture
def post(site, settings):
    return lambda **changes: post_due(site, **settings | changes)

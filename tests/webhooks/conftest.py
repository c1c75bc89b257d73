import pytest

from tests.webhooks.receiver import QUICK, Receiver


@pytest.fixture
def settings():
    return QUICK


@pytest.fixture
async def new_receiver():
    made = []
    yield lambda: (made.append(Receiver()), made[-1])[1]
    for each in made:
        each.stop()


@pytest.fixture
async def receiver(new_receiver):
    return await new_receiver().start()

import pytest


@pytest.fixture
def no_signals(site, monkeypatch):
    """As when Redis is away, or a process dies between its commit and its publish."""
    monkeypatch.setattr(site.db.signals, "announce", lambda *changes, **flags: None)
    monkeypatch.setattr("graph.live.POLL_SECONDS", 0.1)


@pytest.fixture
def no_polling(monkeypatch):
    """Whatever arrives has then been signalled through Redis."""
    monkeypatch.setattr("graph.live.POLL_SECONDS", 3_600)

import os
import random

import pytest
from hypothesis import HealthCheck, settings

from tests.lsp.client import Client

# `tests/run --fresh-seeds` sets this, so that the property tests try inputs that they never had.
SEED = os.environ.get("MARKTIDY_TEST_SEED")

settings.register_profile(
    "seeded",
    derandomize=not SEED,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    if SEED:
        config.option.hypothesis_seed = SEED


def pytest_terminal_summary(terminalreporter):
    if SEED:
        terminalreporter.write_line(f"To repeat this run: MARKTIDY_TEST_SEED={SEED} tests/run")


@pytest.fixture(autouse=True)
def fresh_seeds(monkeypatch):
    """Mixes the run's seed into every `random.Random(seed)`. Equal seeds stay equal."""

    class Reseeded(random.Random):
        def __init__(self, seed=None):
            super().__init__(None if seed is None else f"{SEED} {seed}")

    if SEED:
        monkeypatch.setattr(random, "Random", Reseeded)


@pytest.fixture(scope="module")
def shared_client():
    with Client() as client:
        yield client


@pytest.fixture
def editor(shared_client):
    """A running server. The test fails if it leaves a warning to the user unread."""
    shared_client.notifications.clear()
    yield shared_client
    shared_client.catch_up()
    assert [shown for shown in shared_client.sent("window/showMessage") if shown["type"] < 3] == []

import pytest


@pytest.fixture(autouse=True)
def never_the_users_cache(own_cache):
    """Also for the gates and stand-ins that a test starts as processes."""


@pytest.fixture
def gate(prove):
    """Runs the command in this process, in an empty folder, on one warm worker unless told otherwise."""
    return lambda *words: prove("gate", "-j", "1", *words)

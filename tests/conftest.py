from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--binary", type=Path, help="the loremesh to test")


@pytest.fixture(scope="session")
def binary(pytestconfig):
    given = pytestconfig.getoption("binary")
    if not given:
        raise pytest.UsageError("give --binary=PATH")
    return given.resolve()

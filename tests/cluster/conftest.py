from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--binary", type=Path, help="the loremesh to test")
    parser.addoption("--compile", action="store_true", help="have the Dockerfile compile the one that it holds")
    parser.addoption("--cases", type=Path, help="a folder of acceptance cases, with their `run` script")


@pytest.fixture(scope="session")
def binary(pytestconfig):
    given = pytestconfig.getoption("binary")
    if not given:
        raise pytest.UsageError("give --binary=PATH")
    return given.resolve()

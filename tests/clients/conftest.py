import os
import subprocess

import pytest


def pytest_addoption(parser):
    parser.addoption("--binary", required=True, help="the loremesh binary to test")


@pytest.fixture(scope="session")
def server(request, tmp_path_factory):
    """The address of a server that needs a key, which is put in LOREMESH_KEY."""
    binary, data = request.config.getoption("--binary"), ["--data", tmp_path_factory.mktemp("data")]
    key = subprocess.check_output([binary, "keys", "create", "--tenant", "app", "--role", "gm", *data], text=True)
    os.environ["LOREMESH_KEY"] = key.strip()
    with subprocess.Popen([binary, "serve", "--listen", "127.0.0.1:0", *data], stdout=subprocess.PIPE, text=True) as it:
        try:
            yield it.stdout.readline().partition("http://")[2].strip()
        finally:
            it.terminate()

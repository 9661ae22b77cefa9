import os
import subprocess

import pytest


@pytest.fixture(scope="session")
def server(binary, tmp_path_factory):
    """The address of a server that needs a key, which is put in LOREMESH_KEY."""
    data = ["--data", tmp_path_factory.mktemp("data")]
    key = subprocess.check_output([binary, "keys", "create", "--tenant", "app", "--role", "gm", *data], text=True)
    os.environ["LOREMESH_KEY"] = key.strip()
    with subprocess.Popen([binary, "serve", "--listen", "127.0.0.1:0", *data], stdout=subprocess.PIPE, text=True) as it:
        try:
            yield it.stdout.readline().partition("http://")[2].strip()
        finally:
            it.terminate()

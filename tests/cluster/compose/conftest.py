import pytest
from harness import images
from harness.play import Client
from harness.stack import started


@pytest.fixture(scope="session")
def image(pytestconfig, binary):
    with images.loremesh(None if pytestconfig.getoption("compile") else binary) as built:
        yield built


@pytest.fixture(scope="module")
def running_stack(image):
    with started(image) as stack:
        yield stack


@pytest.fixture
def stack(running_stack):
    """One healthy replica of each service, whatever the test before left."""
    running_stack.up()
    yield running_stack
    # pytest shows it only if the test failed.
    print(running_stack.compose("logs", "--tail=12", "--timestamps"))


@pytest.fixture
def client(stack):
    return Client([stack.url()], stack.admin_key())

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from rig.campaign import Campaign
from rig.hosts import Model
from rig.reader import SIZES, Reader
from rig.server import Server

WEB = Path(__file__).parents[2] / "services/gateway/web"
PATIENCE_MS = 45_000


def pytest_addoption(parser):
    parser.addoption("--from-disk", action="store_true", help="take the web table's files from the checkout")
    parser.addoption("--screenshots", type=Path, help="a folder for a screenshot of every screen")
    parser.addoption("--theme", default="dark", choices=["dark", "light"])


@pytest.fixture(scope="session")
def campaign(binary, tmp_path_factory):
    return Campaign(binary, tmp_path_factory.mktemp("campaign"))


@pytest.fixture(scope="session")
def model():
    model = Model()
    yield model
    model.stop()


@pytest.fixture(scope="session")
def server(binary, campaign, model, tmp_path_factory):
    """Shared by the tests that change nothing but their own games."""
    settings = {"LOREMESH_NARRATOR__URL": model.url, "LOREMESH_NARRATOR__MODEL": "stand-in"}
    server = Server(binary, tmp_path_factory.mktemp("data"), **settings)
    try:
        campaign.install(server)
        yield server
    finally:
        server.stop()


@pytest.fixture
def own_server(binary, tmp_path):
    """Starts a server with a fresh library and no model."""
    started = []

    def start(**settings):
        started.append(Server(binary, tmp_path / "data", **settings))
        return started[-1]

    yield start
    for server in started:
        server.stop()


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        yield browser
        browser.close()


def from_disk(route):
    path = route.request.url.split("/", 3)[3] or "index.html"
    route.fulfill(path=WEB / path)


@pytest.fixture
def new_reader(browser, pytestconfig):
    """Opens a browser of its own. The test fails if its console shows an error."""
    readers = []

    def open_at(size, **options):
        width, height = SIZES[size]
        defaults = {"color_scheme": pytestconfig.getoption("theme"), "reduced_motion": "reduce"}
        viewport = {"width": width, "height": height}
        context = browser.new_context(viewport=viewport, has_touch=size == "phone", **(defaults | options))
        context.set_default_timeout(PATIENCE_MS)
        if pytestconfig.getoption("from_disk"):
            context.route(lambda url: url.startswith("http") and "/loremesh." not in url, from_disk)
        readers.append(Reader(context.new_page(), size, pytestconfig.getoption("screenshots")))
        return readers[-1]

    yield open_at
    errors = [error for reader in readers for error in reader.errors]
    for reader in readers:
        reader.page.context.close()
    assert errors == []


@pytest.fixture(params=SIZES)
def reader(request, new_reader):
    return new_reader(request.param)


@pytest.fixture
def desktop(new_reader):
    return new_reader("desktop")

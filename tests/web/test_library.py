"""Files, packages, tile packs and languages."""

import base64
import json
import re

from playwright.sync_api import expect
from rig.campaign import write_ruleset
from rig.hosts import Site
from rig.server import run


def as_file(name, content):
    return {"name": name, "mimeType": "application/json", "buffer": json.dumps(content, indent=1).encode()}


def test_a_file_shows_its_problems_and_a_sound_one_is_shelved(reader, own_server, campaign):
    page, server = reader.page, own_server()
    page.goto(f"{server.url}/#/library")
    tiles = json.loads(base64.b64decode(server.call("catalog.GetTilePack", family="wuxia")["content"]))
    broken = as_file("broken.json", {"storyVersion": 1, "evnets": []})
    reader.field("Import files").set_input_files([broken, as_file("mine.json", tiles | {"id": "mine", "name": "Mine"})])
    expect(reader.field("Problems").first).to_contain_text("line 3")
    expect(reader.field("Problems").first).to_contain_text("evnets")
    expect(reader.button("Export Mine")).to_be_visible()
    reader.look("library")

    with page.expect_file_chooser() as chooser:
        reader.press(re.compile("^Import a folder"))
    chooser.value.set_files(campaign.pack)
    expect(reader.button("Export The Harbour Bell").first).to_be_visible()

    reader.press("Tile packs")
    with page.expect_response(lambda response: response.url.endswith("ChooseTilePack")):
        reader.field("Fantasy").select_option(label="Mine")
    assert server.call("catalog.GetTilePack", family="fantasy")["choice"]["packId"] == "tiles/mine"
    reader.look("tile-packs")

    reader.press("Languages")
    reader.field("More languages to keep").fill("ar, pt-BR")
    reader.press("Save languages")
    expect(page.get_by_text("Rulesets are kept in")).to_be_visible()
    assert server.call("catalog.GetLanguages")["languages"]["others"] == ["ar", "pt-BR"]
    reader.look("languages")


def test_a_package_is_installed_from_an_index_and_updated(reader, own_server, binary, tmp_path):
    site = Site(tmp_path)

    def publish(version):
        rules = write_ruleset(tmp_path / "rules", version=version)
        run(binary, "rules", "index", rules, "--base-url", site.url, "--out", site.folder)

    try:
        publish(1)
        server = own_server(LOREMESH_FETCH__TRUSTED_HOSTS="127.0.0.1", LOREMESH_FETCH__CA_FILE=str(site.certificate))
        reader.page.goto(f"{server.url}/#/library/packages")
        reader.field("Index address").fill(f"{site.url}/catalog.json")
        reader.press("Add index", "Install Tidewater")
        expect(reader.button("Uninstall Tidewater")).to_be_visible()
        publish(2)
        reader.page.reload()
        expect(reader.button("Update Tidewater")).to_have_count(2)
        reader.look("packages")
        reader.button("Update Tidewater").first.click()
        expect(reader.button("Back to 1.0.0")).to_be_visible()
        assert server.call("catalog.GetDocument", id="tidewater")["document"]["version"] == 2
    finally:
        site.stop()

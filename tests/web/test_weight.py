"""What opening the table costs, in bytes and requests. `benchmark.py` times it."""

import pytest
from playwright.sync_api import expect

TRANSFERRED = """() => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
  .filter(({ name }) => name.startsWith("http")).map(({ name, transferSize }) => [name, transferSize])"""


def test_the_first_load_of_a_game_is_under_300_kb_and_all_from_the_server(desktop, server, campaign, pytestconfig):
    if pytestconfig.getoption("from_disk"):
        pytest.skip("only the binary compresses the files")
    page, game = desktop.page, campaign.new_game(server, worldId="")
    server.turn(game, "A *first* page.")
    policy = page.goto(server.url).headers["content-security-policy"]
    assert "default-src 'self'" in policy and "unsafe" not in policy
    desktop.sit(server.url, game)
    expect(desktop.story).to_contain_text("A first page.")
    page.evaluate("document.fonts.ready.then(() => {})")
    sizes = dict(page.evaluate(TRANSFERRED))
    assert all(name.startswith(server.url) for name in sizes)
    assert 50_000 < sum(sizes.values()) < 300_000


def test_a_long_game_opens_with_the_calls_of_a_short_one(new_reader, server, campaign):
    calls = {}
    for length in (10, 120):
        game = campaign.new_game(server, worldId="", rulesetId="", party=[{"name": "Maren"}])
        for number in range(1, length + 1):
            server.turn(game, f"Wave {number}.")
        reader, made = new_reader("desktop"), calls.setdefault(length, [])
        reader.page.on("request", lambda it, made=made: it.method == "POST" and made.append(it.url))
        reader.sit(server.url, game)
        expect(reader.story.get_by_text(f"Wave {length}.")).to_be_in_viewport()
        expect(reader.page.get_by_role("article")).to_have_count(min(length, 50))
    assert sorted(calls[120]) == sorted(calls[10])

    reader.press("Earlier turns")
    expect(reader.page.get_by_role("article")).to_have_count(100)
    reader.press("Earlier turns")
    expect(reader.page.get_by_role("article").first).to_contain_text("Wave 1.")
    expect(reader.button("Earlier turns")).to_be_hidden()

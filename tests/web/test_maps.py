"""The overworld, a town, a dungeon, the map panel, the clock and the weather."""

import json
import re

from playwright.sync_api import expect

HOUSE = {
    "type": "node",
    "name": "Toll House",
    "description": "Rooms and doors.",
    "partyPosition": "porch",
    "nodes": [
        {"id": "porch", "emoji": "🚪", "label": "Porch", "x": 5, "y": 55, "discovered": True},
        {"id": "hall", "emoji": "🕯️", "label": "Hall", "x": 45, "y": 40, "discovered": True},
        {"id": "loft", "emoji": "🪜", "label": "Loft", "x": 90, "y": 10, "discovered": False},
    ],
    "edges": [{"from": "porch", "to": "hall"}, {"from": "hall", "to": "loft"}],
}

# The mean brightness of the drawn ground, and how many of its pixels are lamplight.
LIGHT = """(canvas) => {
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  let [sum, lit] = [0, 0];
  for (let at = 0; at < data.length; at += 4) {
    sum += data[at + 1];
    lit += data[at] === 255 && data[at + 1] > 200 && data[at + 2] < 200;
  }
  return [sum / (data.length / 4), lit];
}"""


def set_day(reader, day, time):
    reader.open_map_panel()
    reader.press(re.compile(r"^Day \d+,"))
    reader.field("Day").fill(str(day))
    reader.field("Time of day").select_option(label=time)
    reader.field("Day").press("Enter")
    expect(reader.button(f"Day {day}, {time}")).to_be_visible()
    reader.close_map_panel()


def test_the_party_walks_the_overworld_a_town_and_a_dungeon(reader, server, campaign):
    page, game = reader.page, campaign.new_game(server)
    places = server.call("game.GetOverworld", gameId=game)["overworld"]["places"]
    town = next(place for place in places if place["size"] and not place["here"])
    site = next(place for place in places if place["lock"] == "open")
    reader.sit(server.url, game)
    card = page.locator(".map-card")

    reader.pick_place(town["name"])
    expect(card).to_contain_text(re.compile(r"\d.* by "))
    expect(page.locator(".map-route polyline")).to_have_count(2)
    reader.look("overworld")
    reader.press("Walk there")
    expect(card).to_contain_text(f"{town['name']}You are here")
    assert server.game(game)["world"]["place"]["id"] == town["id"]

    reader.press("Enter")
    server.call("game.SetClock", gameId=game, timeOfDay="morning")
    stops = server.call("game.GetTown", gameId=game)["town"]["stops"]
    stop = next(it for it in stops if it["kind"] in ("place", "work") and it["people"])
    expect(reader.button("Leave town")).to_be_visible()
    reader.pick_place(stop["name"][0].upper() + stop["name"][1:])
    expect(card).to_contain_text(stop["people"][0]["role"], ignore_case=True)
    expect(page.locator(".map-route polyline")).to_have_count(2)
    reader.look("town")
    reader.press("Walk there")
    expect(card).to_contain_text("You are here")
    assert server.call("game.GetTown", gameId=game)["town"]["party"] == stop["door"]

    by_day, _ = page.locator(".map-ground").evaluate(LIGHT)
    set_day(reader, 200, "Night")
    assert server.game(game)["clock"] == {"day": 200, "hour": 21, "minute": 0}
    expect(page.locator(".map-view")).to_have_attribute("data-light", "dark")
    by_night, windows = page.locator(".map-ground").evaluate(LIGHT)
    assert by_night < by_day * 0.7 and windows > 0
    reader.look("town-at-night")

    reader.press("Leave town")
    reader.pick_place(site["name"])
    reader.press("Walk there")
    expect(card).to_contain_text(f"{site['name']}You are here")
    reader.look("overworld-in-autumn")
    reader.press("Enter")
    expect(reader.button("Leave")).to_be_visible()
    view = server.call("game.GetMap", gameId=game)["map"]
    x, y = view["party"]["x"], view["party"]["y"]
    steps = {"ArrowLeft": (x - 1, y), "ArrowRight": (x + 1, y), "ArrowUp": (x, y - 1), "ArrowDown": (x, y + 1)}
    key, (x, y) = next(it for it in steps.items() if view["pickable"][it[1][1] * view["width"] + it[1][0]] == "1")
    page.get_by_role("application").press(key)
    expect(reader.button("To the way out")).to_be_visible()
    assert server.game(game)["world"]["map"]["at"] == {"x": x, "y": y}
    reader.look("dungeon")
    reader.press("To the way out", "Leave", "Show the scene")
    page.reload()
    expect(reader.button("Show the overworld")).to_be_visible()


def test_the_map_panel_sets_a_destination_zooms_moves_and_generates(reader, server, model, campaign):
    page, game = reader.page, campaign.new_game(server, worldId="", sceneMapJson=json.dumps(HOUSE))
    reader.sit(server.url, game)
    panel = reader.region("Map panel")
    moved = reader.button("Map") if reader.on_phone else reader.field("Move the map panel")
    before = moved.bounding_box()
    page.mouse.move(before["x"] + 10, before["y"] + 10)
    page.mouse.down()
    page.mouse.move(before["x"] + 18, before["y"] + 18)
    page.mouse.move(before["x"] + 70, before["y"] + 50)
    page.mouse.up()
    assert round(moved.bounding_box()["x"] - before["x"]) == 60

    reader.open_map_panel()
    expect(reader.button("Somewhere unexplored")).to_be_disabled()
    reader.press("Hall")
    reader.look("node-map")
    if reader.on_phone:
        reader.press("Set destination")
    expect(page.get_by_text("Map position: Hall")).to_be_visible()
    model.will_say("Boards creak.")
    reader.say("Quietly.")
    expect(reader.story).to_contain_text(re.compile(r"moves to Hall\s*Quietly.Boards creak."))
    expect(page.get_by_text("Map position:")).to_be_hidden()

    reader.open_map_panel()
    expect(reader.button("Hall. You are here")).to_be_visible()
    for name, zoom in [("in", 125), ("in", 150), ("in", 175), ("in", 180), ("out", 175)]:
        reader.press(f"Zoom {name}")
        expect(reader.field("Zoom")).to_have_text(f"{zoom}%")
    for _ in range(4):
        reader.press("Zoom out")
    expect(reader.button("Zoom out")).to_be_disabled()
    reader.press("Zoom in", "Lock window")
    locked = panel.bounding_box()
    reader.field("Move the map panel").press("ArrowRight")
    assert panel.bounding_box() == locked

    server.call("game.GenerateSceneMap", gameId=game, order={"type": "grid", "name": "Marsh", "keepCurrent": True})
    expect(reader.field("Map to show").get_by_role("option")).to_have_text(["Marsh (Current)", "Toll House"])
    reader.look("grid-map")
    with page.expect_response(re.compile("WriteSceneMap")) as answer:
        reader.press("Generate another map")
    assert answer.value.ok


def test_the_overworld_is_walked_by_keyboard_alone(desktop, server, campaign):
    page, game = desktop.page, campaign.new_game(server)
    desktop.sit(server.url, game)
    expect(page.get_by_text("You are here")).to_be_visible()
    for _ in range(7):  # Past the game's controls and its five drawers.
        page.keyboard.press("Tab")
    expect(page.get_by_role("application")).to_be_focused()
    page.keyboard.press("ArrowLeft")
    expect(desktop.button("Walk there")).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.get_by_text("You are here")).to_be_visible()
    assert server.game(game)["world"]["place"]["id"] != campaign.start_id


def test_the_idle_clock_runs_only_while_the_overworld_is_in_front(desktop, server, campaign):
    page, reports = desktop.page, []
    page.on("request", lambda request: request.url.endswith("ReportIdle") and reports.append(request))
    page.clock.install()
    desktop.sit(server.url, campaign.new_game(server))
    expect(page.get_by_text("You are here")).to_be_visible()
    expect(page.get_by_text(re.compile("Day 1, 08:0[1-9]"))).to_be_visible()

    for pause, resume in [("Show the scene", "Show the overworld"), ("Journal", "Journal")]:
        desktop.press(pause)
        page.evaluate("0")
        sent = len(reports)
        page.clock.run_for(20_000)
        assert len(reports) == sent
        desktop.press(resume)
        with page.expect_request(re.compile("ReportIdle")):
            page.clock.run_for(5_000)


def test_weather_shows_unless_it_is_turned_off_or_motion_is_reduced(new_reader, server, campaign):
    reader, game = new_reader("desktop", reduced_motion="no-preference"), campaign.new_game(server, worldId="")
    server.turn(game, 'It sets in. [weather: type="rain"] [time: of_day="evening"]')
    reader.sit(server.url, game)
    particles = reader.page.locator("canvas.weather")
    expect(particles).to_have_attribute("data-effect", "rain")
    expect(particles).to_have_attribute("width", re.compile(r"\d"))
    reader.look("scene-in-rain")
    assert particles.evaluate(LIGHT)[0] > 0
    reader.page.emulate_media(reduced_motion="reduce")
    expect(particles).to_be_hidden()
    reader.page.emulate_media(reduced_motion="no-preference")
    expect(particles).to_be_visible()
    reader.press("Game controls", "Settings")
    reader.page.get_by_role("switch", name="Dynamic weather effects").uncheck()
    expect(particles).to_be_hidden()

"""From a new game to its ending."""

import re
import threading

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_game_is_made_with_a_layer_and_shows_names_as_typed(reader, server, model):
    page = reader.page
    page.goto(f"{server.url}/#/new")
    reader.field("Ruleset").select_option(label="Tidewater")
    expect(page.get_by_text("The sea is only water.")).to_be_visible()
    page.get_by_role("switch", name=re.compile("^No Magic")).check()
    rival = page.get_by_role("switch", name=re.compile("^High Magic"))
    expect(rival).to_be_disabled()
    expect(rival).to_have_accessible_name(re.compile("Cannot be on together with No Magic"))

    reader.press("Generate one")
    reader.field("Size").select_option("town")
    reader.field("Seed").fill("5")
    reader.press("Generate and preview")
    expect(page.get_by_alt_text("A map of the world")).to_be_visible()
    reader.field("How the game opens").select_option("defined")
    reader.field("Intro text").fill("The fog lifts.")
    reader.field("Your character's name").fill(MARKUP)
    reader.field("Name of the game").fill(f"{MARKUP} game")
    reader.look("new-game")
    reader.press("Begin")

    expect(reader.story).to_contain_text("The fog lifts.")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"{MARKUP} game")
    assert server.game(page.url.split("/")[-1])["setup"]["layers"] == ["no_magic"]
    model.will_say(f"<script>alert(2)</script> and *{MARKUP}*")
    reader.say(f"<b>{MARKUP}</b>")
    turn = page.get_by_role("article", name="Turn 2")
    expect(turn).to_contain_text(f"{MARKUP}<b>{MARKUP}</b><script>alert(2)</script> and {MARKUP}")
    reader.press("Party")
    expect(reader.region("Party").get_by_role("heading", name=MARKUP)).to_be_visible()
    expect(page.locator("body :is(img, script, b)")).to_have_count(0)
    page.get_by_role("link", name="All games").click()
    expect(page.get_by_role("link", name=f"{MARKUP} game").first).to_be_visible()
    expect(page.locator("body img")).to_have_count(0)


def test_a_turn_streams_and_is_regenerated_swiped_rewound_and_branched(reader, server, model, campaign):
    page, game = reader.page, campaign.new_game(server)
    server.turn(game, "Gulls quarrel over the empty belfry. Somewhere below, a net is being mended.", "I look round.")
    reader.sit(server.url, game)
    rest = threading.Event()
    check = '[skill_check: skill="Row" difficulty="Easy"]'
    model.will_say(
        "The current takes the bow, and the harbour wall slides by. ", rest, f"You lean on the oars. {check}"
    )
    reader.say("I row out to the old buoy.")
    expect(reader.story).to_contain_text("The current takes the bow")
    expect(reader.button("Stop")).to_be_visible()
    expect(reader.story).not_to_contain_text("You lean")
    rest.set()
    expect(reader.story.get_by_role("img", name=re.compile(r"1d20 rolled \d+"))).to_be_visible()
    expect(reader.story).not_to_contain_text("skill_check")
    expect(page.get_by_text("You are here")).to_be_visible()
    reader.look("turn")

    model.will_say("The sea lies flat as a plate.")
    reader.press("Regenerate")
    expect(reader.story).to_contain_text("2 of 2")
    expect(reader.story).to_contain_text("flat as a plate")
    expect(reader.story).not_to_contain_text("The current")
    reader.press("Previous telling")
    expect(reader.story).to_contain_text("The current")

    reader.press("Branch from turn 2")
    reader.field("Name").fill("Another tide")
    reader.press("Branch")
    expect(page.get_by_role("heading", level=1)).to_have_text("Another tide")
    reader.press("Rewind to turn 1", "Rewind")
    expect(page.get_by_role("article")).to_have_count(1)
    assert server.game(game)["turnCount"] == 2


def test_a_story_plays_its_cutscene_and_reaches_its_ending(reader, server, model, campaign):
    page, game = reader.page, campaign.new_game(server)
    server.turn(game, 'An inn sign creaks. [story: flag="at_inn" value="true"] [story: flag="tide" add="2"]')
    # The player is no part of the page, so the test listens for what it is asked to play.
    page.add_init_script("Audio.prototype.play = async function () { window.playing = this.src; }")
    reader.sit(server.url, game, view="scene")
    model.will_say("The room smells of tar.")
    reader.say("I go in.")

    cutscene = reader.region("Cutscene")
    expect(cutscene).to_contain_text("The door sticks")
    expect(cutscene).not_to_contain_text("wanting rope")
    expect(page.locator("img.backdrop")).to_have_js_property("naturalWidth", 64)
    page.keyboard.press("Enter")
    expect(cutscene).to_contain_text(f"{campaign.innkeeper['name']}You will be wanting rope.")
    expect(cutscene.get_by_role("img")).to_have_js_property("naturalWidth", 30)
    reader.look("cutscene")
    reader.press("Next", "Next")
    expect(cutscene).to_be_hidden()
    expect(reader.story).to_contain_text("Maren is given Rope")
    assert page.evaluate(
        "new Promise(function look(done) { window.playing ? done(window.playing) : setTimeout(look, 50, done) })"
    ).startswith("blob:")

    reader.press("Journal")
    expect(reader.region("Journal")).to_contain_text("Find the harbour bell")
    expect(reader.region("Journal").get_by_role("img", name="The tide: 3 of 6")).to_be_visible()
    reader.look("journal")
    page.keyboard.press("Escape")

    server.turn(game, 'There it lies. [story: flag="bell_found" value="true"]')
    expect(reader.story).to_contain_text("There it lies.")
    model.will_say("You haul it up the tower.")
    reader.press("Go on")
    expect(reader.region("The ending")).to_contain_text("The Bell Rings AgainThat night every boat")
    reader.look("ending")
    reader.press("Start the next session", "Start")
    expect(page.get_by_text("Session 2", exact=True)).to_be_visible()


def test_a_cutscene_plays_once_when_the_watch_outruns_the_turn(desktop, server, model, campaign):
    page, game, held = desktop.page, campaign.new_game(server), []
    server.turn(game, '[story: flag="at_inn" value="true"]')
    page.route("**/PlayTurn", lambda route: held.append((route, route.fetch())))
    desktop.sit(server.url, game, view="scene")
    model.will_say("The room smells of tar.")
    desktop.say("I go in.")
    expect(desktop.region("Cutscene")).to_contain_text("2 more")
    while not held:
        page.wait_for_timeout(50)
    route, response = held[0]
    route.fulfill(response=response)
    expect(desktop.button("Go on")).to_be_visible()
    expect(desktop.region("Cutscene")).to_contain_text("2 more")


def test_a_rewind_ends_the_cutscene_of_the_turn_that_it_undoes(desktop, server, campaign):
    game = campaign.new_game(server)
    server.turn(game, '[story: flag="at_inn" value="true"]')
    server.turn(game, "The room smells of tar.")
    desktop.sit(server.url, game, view="scene")
    expect(desktop.region("Cutscene")).to_be_visible()
    desktop.press("Rewind to turn 1", "Rewind")
    expect(desktop.region("Cutscene")).to_be_hidden()
    expect(desktop.box).to_be_focused()


def test_the_sample_starts_in_one_click(reader, own_server):
    reader.page.goto(own_server().url)
    expect(reader.page.get_by_text("No game yet")).to_be_visible()
    reader.look("home")
    reader.press("Play the sample")
    expect(reader.button("Game controls")).to_be_visible()
    game = reader.page.url.split("/")[-1]
    reader.page.get_by_role("link", name="All games").click()
    expect(reader.page.locator(f"a[href='#/game/{game}']")).to_be_visible()

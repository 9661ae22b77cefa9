"""The GM's seat, invitations, and connections that break."""

import re
import threading

from playwright.sync_api import expect


def test_a_person_tells_the_turn_for_an_invited_player(reader, new_reader, own_server, campaign):
    server, page = own_server(), reader.page
    campaign.install(server)
    reader.sit(server.url, campaign.new_game(server), view="scene")
    reader.press("GM's seat", "Invite a player", "Make a link")
    link = reader.field("Invitation link").input_value()
    expect(reader.button("Revoke")).to_be_visible()
    reader.look("invitation")
    page.keyboard.press("Escape")

    guest = new_reader(reader.size)
    guest.page.goto(server.url)
    expect(guest.field("Key")).to_be_visible()
    guest.look("key")
    guest.tolerate("401")
    guest.page.goto(link)
    guest.say("I climb the belfry.")
    assert "join" not in guest.page.url
    expect(guest.button("GM's seat")).to_have_count(0)

    seat = reader.region("GM's seat")
    expect(seat).to_contain_text("OskI climb the belfry.")
    expect(reader.field("This turn")).to_contain_text("Day 1")
    reader.field("Your reply").fill('The ladder groans. [sheet: op="spend" pool="Luck" amount="9"] ')
    reader.press("Check")
    page.keyboard.type("Spot")
    reader.field("Your reply").press("Control+End")
    reader.press(re.compile("^tide"), "Tell it")
    answers = reader.field("Answers to the tags").get_by_role("listitem")
    expect(answers).to_have_text([re.compile("^Refused: insufficient"), re.compile("^Done.*Spot"), re.compile("^Done")])
    expect(reader.button(re.compile("^tide"))).to_have_text("tide2")
    reader.look("seat")

    expect(guest.story).to_contain_text("The ladder groans.")
    expect(guest.page.get_by_text("You are here")).to_be_visible()
    expect(guest.button("Regenerate")).to_have_count(0)
    for drawer, text in [("Party", "Health"), ("Bag", "No money"), ("Market", "Rope"), ("Journal", "harbour bell")]:
        guest.press(drawer)
        expect(guest.region(drawer)).to_contain_text(text)


def test_the_table_resumes_after_the_server_is_killed_and_loses_no_message(desktop, own_server):
    server, page = own_server(), desktop.page
    game = server.call("game.CreateGame", party=[{"name": "Maren"}])["game"]["id"]
    desktop.sit(server.url, game)
    desktop.box.fill("I wait for the tide.")
    page.reload()
    expect(desktop.box).to_have_value("I wait for the tide.")
    expect(page.get_by_text("No map yet")).to_be_visible()

    server.stop()
    expect(page.get_by_text("Connection lost")).to_be_visible()
    desktop.box.press("Enter")
    server.start()
    expect(page.get_by_role("article")).to_contain_text("I wait for the tide.")
    expect(page.get_by_text("Connection lost")).to_be_hidden()
    server.turn(game, "It turns.")
    expect(page.get_by_role("article")).to_have_count(2)
    desktop.tolerate("net::ERR_")


def test_a_turn_outlasts_a_reload_and_a_failed_or_stopped_one_gives_the_message_back(desktop, server, model, campaign):
    page, game = desktop.page, campaign.new_game(server, worldId="")
    desktop.sit(server.url, game)
    desktop.say("I knock.")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(desktop.box).to_have_value("I knock.")
    desktop.look("error")

    never = threading.Event()
    model.will_say("A dog barks, and will not stop. ", never)
    desktop.say("I knock.")
    expect(desktop.story).to_contain_text("A dog barks")
    desktop.press("Stop")
    expect(desktop.box).to_have_value("I knock.")
    never.set()

    rest = threading.Event()
    model.will_say("Nobody comes, for a long while. ", rest, "Then a bolt slides.")
    desktop.say("I knock.")
    expect(desktop.story).to_contain_text("Nobody comes")
    page.reload()
    expect(desktop.button("Stop")).to_be_visible()
    rest.set()
    expect(page.get_by_role("article")).to_contain_text("Then a bolt slides.")
    expect(desktop.button("Go on")).to_be_visible()
    assert server.game(game)["turnCount"] == 1


def test_the_gm_marks_an_event_from_a_list_and_reads_why_another_waits(desktop, server):
    game = server.call("game.CreateGame", rulesetId="sample/lantern-road", worldId="sample-world")["game"]
    desktop.sit(server.url, game["id"], view="scene")
    desktop.press("GM's seat", "Mark take_ember", "Tell it", "Skip", "GM's seat")
    expect(desktop.field("Answers to the tags")).to_contain_text('Done[story: event="take_ember"')
    desktop.page.get_by_text("Why each event did or did not fire").click()
    expect(desktop.region("GM's seat")).to_contain_text("knows_of_thief")
    desktop.look("marks")

"""Sheets, bags, the market and fights."""

import json
import re

from playwright.sync_api import expect

CRAB = "سرطان عملاق"
BEACH = {
    "id": "b1",
    "name": "The Strand",
    "size": "small",
    "scene": "plains",
    "rows": [
        "pppfpppppppp",
        "ppffppprpppp",
        "ppppppprrppp",
        "pppppppppppp",
        "pppmpppppfpp",
        "pppppppppppp",
        "pppppwwppppp",
        "ppppwwwwwppp",
    ],
    "props": [{"id": "p1", "label": "Old boat", "cells": [{"x": 6, "y": 4}], "health": 8}],
}


def test_something_is_bought_and_given_away(reader, server, campaign):
    game = campaign.new_game(server)
    reader.sit(server.url, game, view="scene")
    reader.press("Market")
    expect(reader.button("Buy Spyglass")).to_be_disabled()
    reader.press("Buy Rope")
    expect(reader.region("Market")).to_contain_text("16 shells")
    expect(reader.button("Sell Rope")).to_be_visible()
    reader.look("market")
    reader.press("Bag")
    expect(reader.button("Give Rope")).to_be_visible()
    reader.look("bag")
    reader.press("Give Rope", "Give")
    expect(reader.button("Give Rope")).to_be_hidden()
    _, osk = server.call("game.GetParty", gameId=game)["members"]
    assert [stack["label"] for stack in osk["bag"]] == ["Rope"]


def test_the_editor_leaves_out_what_a_layer_removes_yet_shows_what_is_held(reader, server, campaign):
    build = {"fields": {"trade": "sea witch"}, "lists": {"knacks": [{"name": "Whistle a Wind"}]}}
    party = [{"name": "Maren", "sheetJson": json.dumps({"v": 1, "build": build})}, {"name": "Osk"}]
    game = campaign.new_game(server, layers=["no_magic"], party=party)
    reader.sit(server.url, game, view="scene")
    reader.press("Party", "Edit")
    trades = reader.field("Trade").get_by_role("option")
    expect(trades).to_have_text(["sea witch (no longer on offer)", "pilot", "netmaker"])
    reader.field("Arm").fill("4")
    reader.field("Row").select_option(label="Trained")
    reader.look("sheet-editor")
    reader.press("Save")
    expect(reader.region("Party")).to_contain_text("Row+6")
    expect(reader.region("Party")).to_contain_text("Tradesea witch")

    reader.press("From a catalog", "Add Knots")
    expect(reader.button("Add Whistle a Wind")).to_have_count(0)
    expect(reader.page.locator(".sheet")).to_contain_text("Whistle a WindKnots")
    reader.look("catalog-picker")
    reader.page.keyboard.press("Escape")
    reader.look("sheet")

    reader.press("Osk")
    expect(reader.page.get_by_role("heading", name="Osk")).to_be_visible()
    reader.press("Edit")
    expect(trades).to_have_text(["pilot", "netmaker"])
    expect(reader.field("Boat")).to_be_visible()
    reader.field("Trade").select_option("netmaker")
    expect(reader.field("Boat")).to_be_hidden()


def test_a_fight_is_fought_in_another_language(reader, server, campaign):
    page, game = reader.page, campaign.new_game(server)
    edits = {"editsVersion": 1, "battlefields": [BEACH | {"place": campaign.start_id}]}
    server.call("game.SaveWorldEdits", gameId=game, editsJson=json.dumps(edits))
    reader.sit(server.url, game, view="scene")
    reader.press("Game controls", "Settings")
    expect(reader.field("Read rulesets in")).to_be_visible()
    reader.look("settings")
    reader.field("Read rulesets in").select_option("ar")
    expect(page.get_by_role("dialog")).to_have_count(0)
    reader.press("Game controls", "Start a fight", f"Add {CRAB}", f"Add {CRAB}", "To arms")

    fight = reader.region("Fight")
    crab = fight.get_by_role("button", name=re.compile(f"{CRAB} 1"))
    expect(crab).to_have_css("direction", "rtl")
    expect(fight.get_by_role("img", name="The battlefield: The Strand")).to_be_visible()
    crab.click()
    reader.field("Amount").fill("lots")
    reader.press("Damage")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("^Give a number"))
    reader.tolerate("400")
    reader.field("Amount").fill("4")
    reader.look("fight-step")
    reader.press("Damage")
    expect(crab).to_contain_text("5 / 9")
    expect(reader.field("Fight log")).to_contain_text(f"{CRAB} 1")
    reader.press("Next round")
    expect(fight.locator("header")).to_contain_text("Round 2")
    reader.look("fight")
    reader.press("End the fight", "Victory")
    expect(fight.get_by_role("heading", name="Victory")).to_be_visible()
    expect(reader.story).to_contain_text("Victory")
    reader.press("Leave the field", "Party")
    expect(page.get_by_role("meter", name="الصحة")).to_be_visible()
    assert "fight" not in server.game(game)

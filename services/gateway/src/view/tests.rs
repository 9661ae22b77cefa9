use std::collections::BTreeSet;

use loremesh_proto::access::v1::Role;
use loremesh_runtime::api;
use prost::Message;

use super::*;

/// Every field that a player's calls can reach.
fn reached() -> BTreeMap<String, FieldDescriptor> {
    let calls = api::all().filter(|rpc| rpc.role == Some(Role::Player));
    let mut waiting: Vec<_> =
        calls.flat_map(|rpc| [rpc.method.input(), rpc.method.output()]).collect();
    let mut reached = BTreeMap::new();
    while let Some(message) = waiting.pop() {
        for field in message.fields() {
            let name = field.full_name().trim_start_matches("loremesh.").to_owned();
            if reached.insert(name, field.clone()).is_none() && is_shown(&field) {
                waiting.extend(field.kind().as_message().cloned());
            }
        }
    }
    reached
}

/// A new field is hidden until it is listed. This makes that a choice, and not an oversight.
#[test]
fn just_these_fields_are_kept_from_players() {
    let reached = reached();
    let kept: Vec<_> =
        reached.iter().filter(|(_, it)| !is_shown(it)).map(|(name, _)| name).collect();
    assert_eq!(
        kept,
        [
            "game.v1.DrawMapRequest.gm_view",
            "game.v1.Game.flags",
            "game.v1.GetMapRequest.gm_view",
            "game.v1.GetOverworldRequest.gm_view",
            "game.v1.ListSceneMapsRequest.gm_view",
            "game.v1.PlayTurnRequest.gm_reply",
            "game.v1.PlayTurnRequest.regenerate",
            "game.v1.StepFightRequest.dice",
            "game.v1.StepFightRequest.join",
            "game.v1.Telling.text",
            "game.v1.Turn.fired",
            "game.v1.Turn.knowledge",
            "game.v1.Turn.marked",
            "game.v1.Turn.refusals",
            "game.v1.Turn.reply",
            "game.v1.TurnPlayed.usage",
            "story.v1.StoryClock.full",
            "turn.v1.FightFacts.held_ground",
            "world.v1.WorldView.morale",
        ]
    );
}

#[test]
fn the_list_names_only_what_a_player_reaches_and_ties_every_game_id() {
    let (reached, mut wrong) = (reached(), BTreeSet::new());
    for (message, fields) in LISTED.iter() {
        for (field, tie) in fields.iter().filter(|(field, _)| **field != NO_GAME) {
            let names_a_game = *field == "game_id" && message.ends_with("Request");
            let ties: &[_] = if names_a_game { &["game"] } else { &["", "member"] };
            if !reached.contains_key(&format!("{message}.{field}")) || !ties.contains(tie) {
                wrong.insert((message, field));
            }
        }
    }
    assert_eq!(wrong, BTreeSet::new());
}

#[test]
fn a_field_from_a_newer_service_is_hidden() {
    let clock = api::pool().get_message_by_name("loremesh.turn.v1.Clock").unwrap();
    let (day, unknown) = ([0x08, 3], [0x78, 1]);
    let mut answer = DynamicMessage::decode(clock, &[day, unknown].concat()[..]).unwrap();
    hide(&mut answer);
    assert_eq!(answer.encode_to_vec(), day);
}

#[test]
fn a_refusal_tells_a_player_its_cause_only_if_that_is_safe() {
    let told = |code| hide_cause(Error::new(code, "the cause")).to_string();
    assert_eq!(told(Code::ItemRefused), "the cause (item-refused)");
    assert_eq!(told(Code::DamagedData), "Stored data cannot be read (damaged-data)");
}

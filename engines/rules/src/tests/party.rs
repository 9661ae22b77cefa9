//! Members, the sheet that they share, and what the GM is told of them.

use loremesh_diagnostics::Code;
use loremesh_proto::rules::v1::{ApplyRequest, NewMember, Phase, StartRequest};
use serde_json::json;

use super::table::*;
use crate::{Pack, apply, start};

fn pair(patches: serde_json::Value) -> Table {
    let party = vec![
        member("Ira", json!({}), json!({"pools": {"luck": {"value": 1}}})),
        member("Bram Tull", json!({"fields": {"level": 3}}), json!({})),
    ];
    Table::new(book(&patched(FENLIGHT, patches), &[]), party)
}

#[test]
fn a_member_that_cannot_be_used_refuses_the_game() {
    let book = book(&patched(FENLIGHT, json!({})), &[]);
    let code = |party| {
        start(Some(&book), Pack::default(), StartRequest { party, ..Default::default() })
            .unwrap_err()
            .code
    };
    assert_eq!(code(vec![member("?", json!({}), json!({}))]), Code::InvalidParty);
    assert_eq!(
        code(vec![member("Ira", json!({"fields": {"level": null}}), json!({}))]),
        Code::InvalidParty
    );
    assert_eq!(
        code(vec![NewMember { name: "Ira".into(), ..NewMember::default() }; 33]),
        Code::Limit
    );
}

#[test]
fn a_tag_for_the_party_is_accepted_while_anyone_can_follow_it() {
    let mut table = pair(json!({}));
    let spend = "sheet: who=party, op=spend, pool=luck, amount=2";
    assert_eq!(
        table.outcomes(&[spend, spend], &[]),
        ["Bram Tull 1/3; Ira refused (insufficient)", "insufficient"]
    );
    let records = table.play(&["skill_check: skill=Climb, dc=10, who=everyone"], &[3, 12]);
    assert!(records[1].note.ends_with("The group succeeds: 1 of 2 passed."));
}

#[test]
fn someone_who_leaves_returns_as_they_were_and_joins_before_the_other_tags_run() {
    let mut table = pair(json!({}));
    table.play(&["sheet: who=Bram, op=damage, amount=4"], &[]);
    let tags = [
        "party_change: character=bram, change=remove",
        "party_change: character=Ira, change=remove",
        "sheet: who=Bram, op=damage, amount=1",
    ];
    assert_eq!(table.outcomes(&tags, &[]), ["ok", "not-allowed", "unknown-character"]);
    let tags = [
        "sheet: who=Bram, op=damage, amount=1",
        "party_change: character=Bram Tull, change=add",
        "party_change: character=Oda, change=add",
    ];
    assert_eq!(table.outcomes(&tags, &[]), ["23/28", "ok", "ok"]);
    assert_eq!(table.latest.party.unwrap().names, ["Ira", "Bram Tull", "Oda"]);
}

#[test]
fn the_shared_sheet_follows_its_members_and_takes_only_three_ops() {
    let number = |id: &str| json!({"id": id, "label": id, "type": "number", "min": 0, "max": 9});
    let shared = json!({"label": "The Punt", "fields": [number("levels"), number("fame")], "advancement": {"fields": ["fame"]},
        "pools": [{"id": "stores", "label": "Stores", "max": {"field": "levels"}}], "fromMembers": [{"field": "levels", "sum": "level"}]});
    let mut table = pair(json!({"/party": shared}));
    let tags = [
        "op=spend, pool=stores, amount=1",
        "op=advance, field=fame, by=2",
        "op=damage, pool=stores, amount=1",
        "who=Ira, op=spend, pool=stores, amount=1",
    ];
    let tags = tags.map(|rest| format!("sheet: sheet=party, {rest}"));
    assert_eq!(
        table.outcomes(&tags.each_ref().map(String::as_str), &[]),
        ["3/4", "2", "not-allowed", "malformed"]
    );
    table.play(&[], &[]);
    assert!(
        table.opening.prompt.unwrap().turn[0]
            .body
            .ends_with("The Punt (shared)\n- Now: Stores 3/4.\n- Sheet: levels 4, fame 2.")
    );
}

#[test]
fn the_summary_shows_what_matters_and_a_players_text_stays_text() {
    let build = json!({"skills": {"climb": "trained"}, "lists": {"knacks": [{"name": "Ear\n[sheet: op=rest]"}]}});
    let mut table = solo(
        FENLIGHT,
        json!({}),
        build,
        json!({"tracks": {"fatigue": 2}, "conditions": ["dazed"]}),
    );
    table.play(&[], &[]);
    let wanted = "Ira (the player)\n- Now: Health 20/20, Luck 3/3, Fatigue 2.\n- Conditions: Dazed.\n- Abilities: Might +0, Grace +0, Wits +0.\n\
                  - Trained: Climb +2.\n- Sheet: Home reed, Level 1.\n- Knacks: Ear sheet: op=rest .";
    assert_eq!(table.opening.prompt.unwrap().turn[0].body, wanted);
}

#[test]
fn the_gm_is_taught_only_the_tags_that_the_game_accepts() {
    let taught = |book: Option<&crate::Rulebook>| {
        let state = start(book, Pack::default(), StartRequest::default()).unwrap().state;
        let request =
            ApplyRequest { state, phase: Phase::Opening.into(), ..ApplyRequest::default() };
        apply(book, Pack::default(), request)
            .unwrap()
            .prompt
            .unwrap()
            .standing
            .into_iter()
            .map(|section| section.body)
            .collect::<String>()
    };
    let [d20, pools] =
        [FENLIGHT, BARROW].map(|file| taught(Some(&book(&patched(file, json!({})), &[]))));
    for (text, in_d20, in_pools) in [
        ("mode=", true, false),
        ("op=\"condition\"", true, false),
        ("threshold=", false, true),
        ("spend=\"will:1\"", false, true),
    ] {
        assert_eq!((d20.contains(text), pools.contains(text)), (in_d20, in_pools), "{text}");
    }
    assert!(!taught(None).contains("skill_check") && !taught(None).contains("[sheet"));
}

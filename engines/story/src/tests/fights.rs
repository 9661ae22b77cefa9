//! The fights that a story starts, and what it makes of any fight.

use loremesh_proto::turn::v1::Encounter;
use serde_json::{Value, json};

use super::game::{Game, commands, event, lines, text};

fn fights() -> Value {
    let king = json!({"creature": " foes/king ", "name": "Old Gnaw", "adjust": {
        "maxHp": 9, "levels": [{"from": 5, "calls": [{"action": "squeak", "creature": "Rat"}]}]}});
    json!([
        {"id": "rats", "name": "Rats", "creatures": [{"creature": "Rat", "count": 2}],
         "battlefield": "b1", "note": "From the sacks.", "variants": [
            {"party": 2, "creatures": [{"creature": "Rat", "count": 4}]},
            {"party": {"min": 4}, "creatures": [king], "note": "From the well."}]},
        {"id": "bats", "name": "Bats", "creatures": [{"creature": "Bat"}]},
    ])
}

fn on_start(id: &str, actions: Value) -> Value {
    event(id, json!({"on": "start"}), json!({"do": actions}))
}

fn encounter_for(size: usize) -> (Encounter, String) {
    let events = [on_start("a", json!([{"fight": "rats"}]))];
    let mut game = Game::new(json!({"fights": fights(), "events": events}));
    game.party = vec!["Ash"; size];
    let opened = game.open();
    let encounter = commands(&opened.opening)[0].encounter.clone().unwrap();
    (*encounter, text(&opened.prompt.unwrap().turn))
}

#[test]
fn the_variant_for_the_partys_size_is_fought_with_what_it_leaves_to_the_base() {
    for (size, variant, count, note) in
        [(0, 0, 2, "sacks"), (2, 2, 4, "sacks"), (3, 0, 2, "sacks"), (32, 32, 1, "well")]
    {
        let (fight, prompt) = encounter_for(size);
        assert_eq!((fight.party_size, fight.foes[0].count), (variant, count));
        assert_eq!((fight.note.contains(note), fight.battlefield.as_str()), (true, "b1"));
        assert!(prompt.contains("A fight starts: Rats") && prompt.contains(note), "{prompt}");
        assert_eq!(prompt.contains("party of"), variant > 0);
    }
}

#[test]
fn an_adjustment_reaches_the_rules_as_layers_from_the_plain_one_up() {
    let king = encounter_for(4).0.foes.remove(0);
    assert_eq!((king.creature.as_str(), king.name.as_str()), ("foes/king", "Old Gnaw"));
    let layers = king.adjustments.iter().map(|it| (it.from_level, it.max_hp, it.calls.len()));
    assert_eq!(layers.collect::<Vec<_>>(), [(0, Some(9), 0), (5, None, 1)]);
}

#[test]
fn an_event_starts_its_first_fight_and_the_gm_hears_only_of_the_turns_last() {
    let events = [
        on_start("a", json!([{"fight": "rats"}, {"fight": "bats"}, {"tell": "So."}])),
        on_start("b", json!([{"fight": "bats"}])),
    ];
    let opened = Game::new(json!({"fights": fights(), "events": events})).open();
    assert_eq!(
        lines(&opened.opening),
        [
            r#"[story: event="a" fight="rats" by="engine" result="ok"]"#,
            "StoryEvent fight",
            r#"[story: event="b" fight="bats" by="engine" result="ok"]"#,
            "StoryEvent fight",
        ]
    );
    let prompt = text(&opened.prompt.unwrap().turn);
    assert!(prompt.contains("So.\n- A fight starts: Bats") && !prompt.contains("Rats"), "{prompt}");
}

#[test]
fn an_outcome_and_its_broken_props_are_met_once_when_the_fight_is_over() {
    let on = |id, when| event(id, when, json!({"repeat": true}));
    let events = [
        on("rats", json!({"on": "fight", "outcome": "victory", "fight": "rats"})),
        on("won", json!({"on": "fight", "outcome": "victory"})),
        on("fled", json!({"on": "fight", "outcome": "flee"})),
        on("jar", json!({"on": "broke", "prop": " JAR "})),
    ];
    let mut game = Game::new(json!({"fights": fights(), "events": events}));
    game.start_fight("rats");
    game.fight.as_mut().unwrap().broken.push("Jar".into());
    assert_eq!(game.fired(), "");
    game.end_fight("victory", 2);
    assert!(
        game.clone().prompt().contains("The fight just ended, Rats, was set for a party of 2.")
    );
    assert_eq!([game.fired(), game.fired()], ["rats won jar", ""]);
    for (outcome, fired) in [("victory", "won"), ("defeat", ""), ("flee", "fled")] {
        game.start_fight("");
        game.end_fight(outcome, 0);
        assert_eq!(game.fired(), fired);
    }
}

#[test]
fn a_fight_is_no_lull() {
    let lull = event("lull", json!({"on": "idle", "turns": 1}), json!({}));
    let mut game = Game::new(json!({"events": [lull]}));
    game.open();
    game.start_fight("");
    assert_eq!([game.fired(), game.fired()], ["", ""]);
    game.end_fight("flee", 0);
    assert_eq!([game.fired(), game.fired()], ["", "lull"]);
}

#[test]
fn a_spend_counts_for_the_rules_at_once_and_is_recorded_by_the_next_turn() {
    let clock = json!({"title": "The mill", "segments": 4, "full": "It stops."});
    let mut game = Game::new(json!({"flags": [
        {"id": "cogs", "kind": "number", "initial": 3, "min": 0, "clock": clock},
        {"id": "lit", "kind": "bool", "initial": false},
    ]}));
    ["cogs", "lit", "gone", "cogs"].iter().for_each(|flag| game.spend(flag, -2.0));
    assert_eq!(game.facts().numbers, [("cogs".into(), 0.0)].into());
    assert_eq!(game.view().flags()["cogs"], 3.0.into());
    let opened = game.open();
    assert_eq!(
        lines(&opened.opening),
        [
            r#"[story: spend="s0" flag="cogs" set="cogs=1" by="engine" result="ok"]"#,
            r#"[story: spend="s3" flag="cogs" set="cogs=0" by="engine" result="ok"]"#,
        ]
    );
    assert!(text(&opened.prompt.unwrap().turn).contains("Using Cog changed The mill by -2, to 1."));
    assert_eq!(game.open().opening, []);
}

use loremesh_proto::turn::v1::{Command, HeldGround, Origin, Owing, Release, TrackMove, signal};
use serde_json::{Value, json};

use super::pair;
use crate::tests::table::{FENLIGHT, Table, errors, patched, ruleset, source};
use crate::{Overlay, check_overlay};

fn held(patches: Value, live: [Value; 2]) -> Table {
    let mut table = pair(patches, live);
    let marks = vec![TrackMove { track: "Owing".into(), by: 1, up_to: None }];
    table.story.held_ground = Some(HeldGround {
        id: "vale".into(),
        label: "The Dusk".into(),
        condition: "Felled".into(),
        marks,
    });
    table
}

/// A fight on Held Ground in which Ira and the wisp lie felled.
fn with_felled() -> Table {
    let mut table = held(json!({}), [json!({}), json!({ "tracks": { "owing": 1 } })]);
    table.play(&["fight: start=Wisp; Wraith"], &[]);
    table.play(&["fight: target=Wisp, damage=4", "sheet: op=damage, amount=20"], &[]);
    assert!(table.latest.stepped_on_held_ground);
    table
}

fn release(felled_die: bool, bonus: i32) -> Command {
    let owing = Some(Owing { track: "owing".into(), bonus });
    let release =
        Release { held_ground: "vale".into(), label: "The Dusk".into(), felled_die, owing };
    Command { release: Some(release.into()), ..Command::new("release", Origin::StoryEvent) }
}

fn statuses(table: &Table) -> Vec<String> {
    table.fight().fighters.into_iter().map(|fighter| fighter.status).collect()
}

#[test]
fn the_felled_take_no_failures_are_marked_once_and_rise_when_the_fight_ends() {
    let mut table = with_felled();
    table.play(
        &["sheet: op=damage, amount=5", "fight: target=Ira, damage=99", "fight: round=next"],
        &[],
    );
    assert_eq!(statuses(&table), ["felled", "up", "felled", "up"]);
    assert_eq!(table.live(0)["tracks"], json!({ "owing": 1 }));
    table.play(&["fight: outcome=defeat"], &[]);
    assert_eq!(
        table.live(0),
        json!({ "pools": { "hp": { "value": 1 } }, "tracks": { "owing": 1 } })
    );
}

#[test]
fn a_fight_keeps_the_ground_that_it_began_on() {
    let mut table = with_felled();
    table.story.held_ground = None;
    let tags = [
        "fight: target=Ira, heal=2",
        "fight: target=Ira, damage=2",
        "fight: target=Wisp, damage=1, takes_life=true",
    ];
    assert_eq!(table.outcomes(&tags, &[]), ["2/20", "0/20 felled", "0/4 dead"]);
    assert_eq!(table.sheet(0).tracks["owing"], 2);
}

#[test]
fn a_release_after_a_step_settles_the_felled_and_then_rolls_owing() {
    let mut table = with_felled();
    let records = table.play_commands(vec![release(false, 0)], &[9, 10]);
    assert_eq!(statuses(&table), ["down", "up", "dead", "up"]);
    assert_eq!(table.sheet(0).conditions, ["unconscious"]);
    assert!(
        records[0].note.ends_with("Bo owed 1, rolled 10 against 10, and lived."),
        "{records:?}"
    );
    assert!(matches!(table.signals()[..], [signal::Kind::Released(_)]));
    assert_eq!(table.outcomes(&["fight: target=Bo, damage=20"], &[]), ["0/20 down"]);
    assert!(!table.latest.stepped_on_held_ground);
}

#[test]
fn a_release_that_a_turn_finds_waits_for_the_fights_next_step() {
    let mut table = with_felled();
    table.open(vec![release(true, 0)], &[]);
    table.play(&["fight: target=Kraken, damage=1"], &[]);
    assert_eq!(statuses(&table), ["felled", "up", "felled", "up"]);
    table.play(&["fight: target=Wraith, damage=1"], &[15]);
    assert_eq!(statuses(&table), ["dead", "up", "dead", "up"]);
    assert!(table.signals().is_empty(), "the story has recorded it already");

    let mut table = with_felled();
    table.open(vec![release(true, 0)], &[]);
    table.play(&["fight: outcome=flee"], &[15, 15]);
    assert_eq!(table.live(0), json!({ "pools": { "hp": { "value": 1 } } }));
    assert!(!table.latest.stepped_on_held_ground);
}

#[test]
fn owing_stops_at_a_full_count_or_the_top_face_and_spends_every_mark() {
    for (dice, bonus, failures) in
        [(&[10, 10][..], 0, 0), (&[3, 20], -20, 0), (&[1], 20, 3), (&[9, 8, 7], 1, 3)]
    {
        let owing = json!({ "tracks": { "owing": 5, "death_ok": 1, "death_bad": 1 } });
        let mut table =
            held(json!({}), [owing, json!({ "tracks": { "owing": 2, "death_bad": 3 } })]);
        let records = table.open(vec![release(true, bonus)], dice);
        assert_eq!(
            records[1].text,
            r#"[sheet: who="Ira" op="track" track="owing" by="-5" result="ok" now="Owing 0"]"#
        );
        assert_eq!(table.sheet(0).tracks["death_bad"], failures, "{dice:?}");
        assert_eq!(table.sheet(1).tracks["owing"], 2, "the dead owe nothing");
    }
}

#[test]
fn with_no_rule_for_dying_the_gm_is_told_to_settle_the_owing() {
    let mut table =
        held(json!({ "/combat/dying": null }), [json!({ "tracks": { "owing": 2 } }), json!({})]);
    let records = table.open(vec![release(true, 0)], &[]);
    assert!(records[0].note.contains("settle"), "{records:?}");
    assert_eq!(table.sheet(0).tracks["owing"], 2);
}

fn overlay(uses: &[&str]) -> Value {
    let story_use = |item| json!({ "item": item, "flag": "cog", "add": -2, "atLeast": 2 });
    json!({ "overlayVersion": 1, "ruleset": "local/fenlight", "storyUses": uses.iter().map(story_use).collect::<Vec<_>>() })
}

fn with_cogs(overlay: &Value) -> Table {
    let mut table = pair(json!({}), [json!({}), json!({})]);
    table.overlay = Some(Overlay::load(overlay.to_string().as_bytes()).unwrap());
    table.play(&["inventory: action=add, item=Cog"], &[]);
    table
}

#[test]
fn an_item_spends_its_flag_only_in_a_fight_and_only_while_there_is_enough() {
    let mut table = with_cogs(&overlay(&["gear/cog"]));
    table.play(&["inventory: action=use, item=Cog"], &[]);
    assert!(table.signals().is_empty());
    assert_eq!(table.outcomes(&["fight: start=Wisp", "fight: use=Cog"], &[])[1], "no-flag");

    table.story.numbers.insert("cog".into(), 5.0);
    let records =
        table.play(&["inventory: action=use, item=Cog", "fight: use=cog", "fight: use=Cog"], &[]);
    assert_eq!(records.last().unwrap().refusal, "insufficient");
    let id = |kind| if let signal::Kind::Spent(spent) = kind { spent.id } else { panic!() };
    assert_eq!(table.signals().into_iter().map(id).collect::<Vec<_>>(), ["s1", "s2"]);
}

#[test]
fn an_overlay_with_an_unknown_or_repeated_item_is_dropped_whole_with_a_warning() {
    let rules = ruleset(&patched(FENLIGHT, json!({})));
    for other in ["gear/cog", "gear/spring"] {
        let file = overlay(&["gear/cog", other]);
        let checked = check_overlay(&source(&file), Some(&rules));
        assert!(checked.value.is_some());
        assert_eq!(checked.problems[0].path, "storyUses.1.item");
        let mut table = with_cogs(&file);
        assert_eq!(table.outcomes(&["fight: start=Wisp", "fight: use=Cog"], &[])[1], "ok");
    }
    let uses = json!([{ "item": "cog", "flag": "Cog!", "add": 1 }]);
    let file = json!({ "overlayVersion": 2, "ruleset": "barrow", "storyUses": uses });
    let checked = check_overlay(&source(&file), Some(&rules));
    assert_eq!(
        errors(&checked),
        ["overlayVersion", "ruleset", "storyUses.0.item", "storyUses.0.flag"]
    );
}

use loremesh_proto::turn::v1::{Board, Command, FightEnded, Prop, signal};
use serde_json::json;

use super::{encounter, fighting, foe, pair};
use crate::tests::table::{BARROW, solo};

#[test]
fn a_refused_step_changes_nothing_and_says_why() {
    let mut table = fighting("Wisp x2", json!({}));
    table.play(&["fight: target=Wisp 1, damage=4"], &[]);
    table.open(Vec::new(), &[]);
    let before = table.state.clone();
    for (tag, code) in [
        ("target=Wisp, damage=1", "ambiguous-target"),
        ("target=Kraken, damage=1", "unknown-target"),
        ("target=Wisp 1, heal=1", "dead"),
        ("target=Ira, damage=-3", "bad-amount"),
        ("target=Ira, damage=1, heal=1", "malformed"),
        ("damage=1", "malformed"),
        ("round=2", "malformed"),
        ("outcome=draw", "malformed"),
        ("break=Jar", "unknown-prop"),
        ("use=Cog", "none-held"),
        ("resist=Wisp 2", "no-resistance"),
        ("target=Ira, condition=cursed", "unknown-condition"),
    ] {
        assert_eq!(table.outcomes(&[&format!("fight: {tag}")], &[]), [code], "{tag}");
        assert_eq!(table.state, before, "{tag}");
    }
    assert_eq!(
        table.outcomes(&["fight: outcome=flee", "fight: round=next"], &[]),
        ["ok", "no-fight"]
    );
}

#[test]
fn legendary_resistance_is_counted_as_it_is_spent() {
    let mut table = fighting("Bog King", json!({}));
    table.expect("fight: resist=Bog King", &[], "now=\"1 left\"");
    assert!(table.told().contains("Legendary Resistance 1/2"));
    assert_eq!(table.outcomes(&["fight: resist=Bog King"; 2], &[]), ["0 left", "no-resistance"]);
}

#[test]
fn the_turn_goes_by_initiative_past_the_fallen_and_round_into_the_next_round() {
    let mut table = fighting("Wisp; Ghoul; Wraith", json!({}));
    let fight = table.fight();
    let mut order: Vec<_> =
        fight.turn_order.iter().map(|it| &fight.fighters[*it as usize]).collect();
    assert!(order.is_sorted_by_key(|fighter| -fighter.initiative));
    assert_eq!(fight.acting, fight.turn_order[0]);

    let fallen = order.iter().rposition(|fighter| fighter.foe).unwrap();
    table.play(&[&format!("fight: defeat={}", order.remove(fallen).name)], &[]);
    order.rotate_left(1);
    let names: Vec<_> = order.iter().map(|fighter| fighter.name.as_str()).collect();
    assert_eq!(table.outcomes(&["fight: turn=next"; 4], &[]), names);
    assert!(matches!(table.signals()[..], [signal::Kind::RoundPassed(_)]));
    assert_eq!(table.fight().round, 2);
}

#[test]
fn a_prop_wears_down_or_breaks_and_the_outcome_names_it() {
    let prop =
        |label: &str| Prop { label: label.into(), health: 5, max_health: 5, ..Prop::default() };
    let board =
        Board { id: "b1".into(), props: vec![prop("Jar"), prop("Bell")], ..Board::default() };
    let mut table = pair(json!({}), [json!({}), json!({})]);
    table.open(
        vec![Command { board: Some(board.into()), ..encounter("barn", vec![foe("Wisp", 1)]) }],
        &[],
    );
    let tags = [
        "fight: target=bell, damage=3",
        "fight: break=JAR",
        "fight: break=Jar",
        "fight: target=Bell, damage=2",
    ];
    assert_eq!(table.outcomes(&tags, &[]), ["2/5", "broken", "broken", "broken"]);
    table.play(&["fight: outcome=Defeat"], &[]);
    let broken = vec!["Jar".into(), "Bell".into()];
    let ended = FightEnded { id: "barn".into(), outcome: "defeat".into(), broken, party_size: 0 };
    assert_eq!(table.signals(), [signal::Kind::FightEnded(ended)]);
}

#[test]
fn only_a_victory_brings_loot_and_only_from_the_defeated() {
    for (outcome, dice, stacks) in
        [("victory", &[1, 5][..], 1), ("flee", &[], 0), ("defeat", &[], 0)]
    {
        let mut table = fighting("Ghoul x2", json!({}));
        table.play(&["fight: defeat=Ghoul 2", &format!("fight: outcome={outcome}")], dice);
        assert_eq!(table.members()[0].bag.len(), stacks, "{outcome}");
    }
}

#[test]
fn the_gm_is_told_each_line_once_and_the_log_is_bounded() {
    let mut table = fighting("Wraith", json!({}));
    table.play(&["fight: target=Wraith, damage=d6", "fight: target=Wraith, condition=dazed"], &[4]);
    let told = table.told();
    assert!(told.contains("Wraith takes 4 damage. Wraith gains Dazed."), "{told}");
    assert!(told.contains("health 14/18, defense 13, Dazed"), "{told}");
    assert!(!table.told().contains("takes 4"));

    table.play(&["fight: round=next"; 150], &[]);
    assert_eq!(table.fight().log.len(), 100);
    table.play(&["fight: outcome=flee"], &[]);
    assert_eq!(table.fight().outcome, "flee");
    assert!(table.told().ends_with("The party flees."));
    assert_eq!(table.told(), "");
}

#[test]
fn health_may_be_a_track_of_wounds_or_not_be_kept_at_all() {
    let combat = json!({ "/combat": { "health": { "track": "hurt" }, "initiative": "by cards" } });
    let mut table = solo(BARROW, combat, json!({}), json!({}));
    let tags = [
        "fight: start=Wight",
        "fight: target=Ira, damage=4, kind=cut",
        "fight: round=next",
        "fight: target=Ira, heal=1",
    ];
    assert_eq!(table.outcomes(&tags, &[]), ["Wight", "0/4 down", "round 2", "1/4"]);
    assert_eq!(table.live(0)["wounds"]["hurt"]["marks"], json!(["cut", "cut", "cut"]));

    let mut table = solo(BARROW, json!({}), json!({}), json!({}));
    assert_eq!(table.outcomes(&tags[..2], &[]), ["Wight", "no-health"]);
}

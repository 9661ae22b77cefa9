//! Exposures, by the clock.

use loremesh_proto::turn::v1::Origin;
use serde_json::{Value, json};

use super::game::{FORD, Game, TOR, VALE, changed, commands, lines};

fn story() -> Value {
    json!({"exposures": [{
        "id": "glare", "place": VALE, "hours": 2, "tell": "Eyes sting.", "sparedByShade": true,
        "tracks": [{"track": " heat ", "by": 2, "upTo": 5}], "applies": ["dazed"],
    }]})
}

fn record(since: &str, bitten: u32) -> String {
    format!(
        r#"[story: exposure="glare" since="{since}" bitten="{bitten}" by="engine" result="ok"]"#
    )
}

fn at(game: &mut Game, hour: u32) -> Vec<String> {
    game.hour = hour;
    lines(&game.open().opening)
}

#[test]
fn it_bites_once_for_each_whole_period_and_never_twice_for_one() {
    let mut game = Game::new(story());
    assert_eq!(at(&mut game, 8), [record("1920", 0)]);
    assert_eq!(at(&mut game, 9), [""; 0]);
    game.hour = 13;
    assert!(game.clone().prompt().contains("Vale has worn on the party 2 times"));
    assert_eq!(game.clone().open().happenings, ["Eyes sting."]);
    assert_eq!(
        at(&mut game, 13),
        [
            &record("1920", 2),
            "StoryEvent sheet by=4 op=track track=heat upto=5 who=party",
            "StoryEvent sheet condition=dazed op=condition state=on who=party",
        ]
    );
    for hour in [2, 13] {
        assert_eq!(at(&mut game, hour), [""; 0], "the clock was set back, and on again");
    }
    assert_eq!(at(&mut game, 14)[0], record("1920", 3));
}

#[test]
fn leaving_or_a_shade_ends_it_and_forgives_the_time() {
    let mut game = Game::new(story());
    game.open();
    game.go(Origin::Gm, TOR);
    assert_eq!(at(&mut game, 12), [record("", 0)]);
    game.go(Origin::Gm, FORD);
    assert_eq!(at(&mut game, 13), [record("2220", 0)]);
    game.lit_shade = true;
    assert_eq!(at(&mut game, 20), [record("", 0)]);
    assert_eq!(at(&mut game, 23), [""; 0]);
}

#[test]
fn with_a_save_the_rules_are_asked_to_roll_after_all_else() {
    let save = json!({"save": "endure", "difficulty": 12, "against": {"damage": ["fire"]}});
    let daze = json!([{"id": "a", "when": {"on": "turn", "turn": 2}, "do": [
        {"sheet": {"condition": "dazed", "state": "off"}}]}]);
    let mut game = Game::new(changed(story(), &[("exposures.0.save", save), ("events", daze)]));
    game.open();
    game.hour = 14;
    let opening = game.open().opening;
    let [sheet, save] = commands(&opening)[..] else { panic!("{opening:?}") };
    assert_eq!((sheet.name.as_str(), save.name.as_str()), ("sheet", "save"));
    let save = save.save.as_ref().unwrap();
    assert_eq!((save.bites, save.difficulty, save.tracks[0].by), (3, 12, 2));
    assert_eq!([&save.against_damage, &save.applies], [&["fire"], &["dazed"]]);
}

//! Facts, news, deeds, holds and the weekly step.

use serde_json::json;

use super::shire;
use super::table::{Table, assert_has, place, refusals};
use crate::World;

fn quick() -> World {
    shire::changed(|it| it["kit"]["change"]["pace"] = "quick".into())
}

#[test]
fn a_tag_is_refused_for_the_first_reason_that_applies_and_sees_the_tags_before_it() {
    let world =
        shire::changed(|it| it["kit"]["change"]["kinds"]["catastrophe"]["on"] = false.into());
    let mut table = Table::new(Some(&world));
    let (tags, codes): (Vec<_>, Vec<_>) = [
        ("world fact=place;name=Forge;in=old norr", ""),
        ("world fact=place;name=FORGE;in=Nowhere", "exists"),
        ("world fact=place;name=Mint", "unreadable"),
        ("world fact=group;name=Smiths;kind=cabal;seat=Nowhere", "unknown-kind"),
        ("world fact=group;name=Smiths;kind=Guild;seat=Forge", ""),
        ("world event=A fire;kind=catastrophe;place=Nowhere", "kind-off"),
        ("world event=A theft;kind=crime;place=Forge;group=Owls", "unknown-group"),
        ("world deed=praise", "unreadable"),
        ("world deed=fall;place=Nowhere", "kind-off"),
        ("world deed=take;group=Owls;place=Nowhere", "unknown-group"),
        ("world deed=take;group=smiths", "unknown-place"),
        ("world deed=crown;group=Smiths", "unreadable"),
        ("world deed=befriend;group=Smiths;with=SMITHS", "unknown-group"),
        ("world deed=destroy;group=Smiths", ""),
        ("world deed=help;group=Smiths", "unknown-group"),
        ("history group=Owls", "unknown"),
        ("environment place=Aldby;light=green", "unreadable"),
    ]
    .into_iter()
    .unzip();
    assert_eq!(refusals(&table.turn("", &tags)), codes);
    let (standing, _) = table.prompt();
    assert!(standing.contains("crown (group, who)") && !standing.contains("fall ("));
}

#[test]
fn a_deed_reaches_further_as_renown_grows() {
    let world = shire::world();
    let mut table = Table::new(Some(&world));
    // At renown 0, 1 and 2 the reach is 0.5, 0.575 and 0.65.
    table.turn(
        "",
        &[
            "world deed=hinder;group=Reeves",
            "world deed=ally;group=Carders",
            "world deed=ally;group=Carders",
        ],
    );
    assert_has(
        &table.tell(),
        &[
            "renown: local.",
            "Carders: trusted (62)",
            "Reeves: neither (-8)",
            "Today: allied with Carders",
        ],
    );
    table.turn(
        "",
        &["world deed=improve;place=The Fleece", "world deed=take;group=Carders;place=Norrend"],
    );
    assert_has(&table.tell(), &["Prosperity of Aldby: thriving.", "renown: regional."]);
    table.turn("", &["world deed=destroy;group=Carders"]);
    let prompt = table.tell();
    assert!(prompt.contains("renown: local.") && !prompt.contains("Keeper"), "{prompt}");
}

#[test]
fn news_comes_by_the_roads_and_from_far_away_is_a_rumour() {
    let world = shire::world();
    let mut table = Table::new(Some(&world));
    table.turn("none", &["world event=Raiders came.;kind=conflict;place=Thorpe", "world days=13"]);
    assert!(!table.tell().contains("Raiders"));
    table.turn("none", &["world days=1"]);
    assert_has(&table.tell(), &["14 days ago, Thorpe, a rumour: Raiders came."]);
    table.walk(place("p5")).unwrap();
    assert_has(&table.tell(), &["Thorpe: Raiders came.", "Prosperity of Thorpe: struggling."]);
}

#[test]
fn history_is_told_in_the_note_of_its_tag() {
    let world = shire::world();
    let records = Table::new(Some(&world)).turn("", &["history place=aldby"]);
    assert_eq!(records[0].note, "The history of Aldby:\n  - 7 years ago: The weir broke.");
}

#[test]
fn the_nearest_hold_wins_part_by_part_until_it_is_freed() {
    let opening = json!([{"place": "Woolshire", "season": "winter", "weather": "fog"}]);
    let world = shire::changed(|it| it["brief"]["environments"] = opening);
    let mut table = Table::new(Some(&world));
    let mut after = |tags: &[&str]| {
        table.turn("rest_long", tags);
        let view = table.view();
        format!("{} {}", view.season, view.weather.unwrap().r#type)
    };
    assert_eq!(after(&["weather type=clear"]), "winter fog");
    assert_eq!(
        after(&["environment place=Aldby;weather=sandstorm", "place name=The Fleece"]),
        "winter sandstorm"
    );
    assert_eq!(after(&["environment place=Aldby;weather=none"]), "winter fog");
    assert_eq!(
        after(&["environment place=Woolshire;release", "weather type=clear"]),
        "spring clear"
    );
}

#[test]
fn whoever_a_reply_names_has_been_met() {
    let world = shire::world();
    let mut table = Table::new(Some(&world));
    assert_has(&table.open(None, "Wat nods.").unwrap(), &["People to meet:\n- Wat Comber"]);
    assert_has(
        &table.open(None, "Wat Comber nods.").unwrap(),
        &["People met: Wat Comber (carder)."],
    );
}

#[test]
fn the_weeks_are_the_same_however_the_days_pass_and_leave_the_partys_place_alone() {
    let world = quick();
    let (mut at_once, mut by_steps) = (Table::new(Some(&world)), Table::new(Some(&world)));
    at_once.turn("none", &["world days=360"]);
    (0..72).for_each(|_| drop(by_steps.turn("none", &["world days=5"])));
    let news = |table: &Table| table.prompt().1.split_once("News:").unwrap().1.to_owned();
    assert_eq!(news(&at_once), news(&by_steps));
    assert!(!news(&at_once).contains("Aldby"));
    assert_has(&at_once.prompt().1, &["Prosperity of Aldby: modest.", "Keeper of Aldby: Carders"]);

    let still = shire::world();
    let mut table = Table::new(Some(&still));
    table.turn("none", &["world days=360"]);
    assert!(!table.prompt().1.contains("News"));
}

#[test]
fn a_war_brews_for_thirteen_weeks_before_it_can_come() {
    let world = shire::changed(|it| {
        it["kit"]["change"]["pace"] = "quick".into();
        it["history"]["relations"]["Carders|Reeves"] = (-61).into();
    });
    for seed in 0..10 {
        let mut table = Table::with(Some(&world), seed, &[]);
        table.turn("none", &["world days=90"]);
        assert_has(&table.prompt().1, &["Wars brewing: Carders against Reeves."]);
        table.turn("none", &["world days=365"]);
        assert!(!table.prompt().1.contains("Wars brewing"));
    }
}

#[test]
fn neither_the_state_nor_the_prompt_grows_with_the_length_of_the_game() {
    let world = quick();
    let mut table = Table::new(Some(&world));
    let mut sizes_after = |turns: std::ops::Range<u32>| {
        for turn in turns {
            let tags = [
                format!("map name=Pit {turn}"),
                format!("world event=Tale {turn};kind=everyday"),
                format!("world deed=help;group=Carders;note=Favour {turn}"),
                "world days=9".to_owned(),
            ];
            table.turn("", &tags.each_ref().map(String::as_str));
        }
        [table.state.len(), table.prompt().1.len()]
    };
    let (early, late) = (sizes_after(100..200), sizes_after(200..600));
    assert!(late[0] < early[0] * 11 / 10 && late[1] < early[1] * 12 / 10, "{early:?} {late:?}");
}

//! What moves the clock, and by how much.

use loremesh_diagnostics::Code;
use loremesh_proto::turn::v1::{Origin, Rested, Signal, TimePassed, segment, signal};
use loremesh_proto::world::v1::{DescribeRequest, WorldState};

use super::table::{Table, refusals, tag};

fn rested(id: &str, label: &str) -> Signal {
    Signal::new(Origin::Gm, signal::Kind::Rested(Rested { id: id.into(), label: label.into() }))
}

#[test]
fn each_action_has_its_cost_and_any_other_costs_as_dialogue() {
    let costs = [
        ("", 15),
        ("none", 0),
        ("dialogue", 15),
        ("explore", 30),
        ("combat_round", 5),
        ("combat_end", 15),
        ("rest_short", 60),
        ("Rest Long", 480),
        ("travel", 120),
        ("craft", 45),
        ("shop", 20),
        ("investigate", 25),
        ("yodel", 15),
    ];
    for (action, minutes) in costs {
        let mut table = Table::new(None);
        table.turn(action, &[]);
        assert_eq!(table.clock(), (1, 8 + minutes / 60, minutes % 60), "{action}");
    }
}

#[test]
fn the_last_time_tag_beats_a_rest_and_the_longest_rest_beats_the_callers_action() {
    let mut table = Table::new(None);
    let tags = vec![tag("time action=travel"), tag("time action=shop"), tag("time of_day=morning")];
    table.play("craft", tags, vec![rested("long", "Long")]);
    assert_eq!(table.clock(), (1, 8, 20));
    table.play("craft", vec![], vec![rested("nap", "A Short Nap")]);
    assert_eq!(table.clock(), (1, 9, 20));
    table.play("craft", vec![], vec![rested("camp", "Camp"), rested("short", "")]);
    assert_eq!(table.clock(), (1, 17, 20));
}

#[test]
fn a_time_of_day_comes_after_the_action_and_never_turns_the_clock_back() {
    let mut table = Table::new(None);
    table.turn("", &["time of_day=Night"]);
    assert_eq!(table.clock(), (1, 21, 0));
    table.turn("", &["time of_day=night"]);
    assert_eq!(table.clock(), (1, 21, 15));
    table.turn("", &["time of_day=dawn;action=rest_long"]);
    assert_eq!(table.clock(), (2, 5, 15));
    table.turn("", &["time of_day=midnight"]);
    assert_eq!(table.clock(), (3, 0, 0));
}

#[test]
fn an_unreadable_time_tag_changes_nothing_and_says_how_to_mend_it() {
    let mut table = Table::new(None);
    let records = table.turn("", &["time action=travel;of_day=evning", "time"]);
    assert_eq!(refusals(&records), ["unreadable", "unreadable"]);
    assert!(records[0].note.ends_with("did you mean \"evening\"?"));
    assert_eq!(table.clock(), (1, 8, 15));
}

#[test]
fn days_are_whole_come_on_top_of_the_action_and_stop_at_a_year_a_tag() {
    let mut table = Table::new(None);
    let tags =
        ["days=0", "days=1.5", "days=-2", "days=soon", "", "days=2", "days=99999999999999999999"];
    let tags = tags.map(|days| tag(&format!("world {days}")));
    let records = table.play("explore", tags.into(), vec![]);
    assert_eq!(refusals(&records), [["unreadable"; 5].as_slice(), &["", ""]].concat());
    assert_eq!(records[6].text, r#"[world: days="365" result="ok"]"#);
    let shown = records[5].segment.clone().unwrap().kind;
    assert_eq!(shown, Some(segment::Kind::TimePassed(TimePassed { days: 2 })));
    assert_eq!(table.clock(), (368, 8, 30));
}

#[test]
fn one_reply_passes_ten_years_at_most() {
    let mut table = Table::new(None);
    let records = table.turn("none", &["world days=365"; 11]);
    assert_eq!(refusals(&records[9..]), ["", "limit"]);
    assert_eq!(table.clock(), (3651, 8, 0));
}

#[test]
fn the_hand_set_clock_clamps_its_day_and_keeps_what_is_not_given() {
    let mut table = Table::new(None);
    table.set_clock(Some(12_000), "night").unwrap();
    assert_eq!(table.clock(), (9999, 21, 0));
    table.turn("rest_long", &[]);
    table.set_clock(None, "afternoon").unwrap();
    assert_eq!(table.clock(), (10_000, 14, 0));
    table.set_clock(Some(i32::MIN), "").unwrap();
    assert_eq!(table.clock(), (1, 14, 0));
    assert_eq!(table.set_clock(Some(2), "noon").unwrap_err().code, Code::InvalidArgument);
}

#[test]
fn seasons_last_ninety_days_and_come_round() {
    let mut table = Table::new(None);
    let days = [
        (90, "spring"),
        (91, "summer"),
        (181, "autumn"),
        (271, "winter"),
        (360, "winter"),
        (361, "spring"),
    ];
    for (day, season) in days {
        table.set_clock(Some(day), "").unwrap();
        assert_eq!(table.view().season, season);
    }
}

#[test]
fn state_that_is_damaged_or_newer_is_refused() {
    let code = |state| {
        crate::describe(None, DescribeRequest { state, ..Default::default() }).unwrap_err().code
    };
    assert_eq!(code(vec![1, 0xff]), Code::DamagedData);
    assert_eq!(code(loremesh_proto::state::encode(2, &WorldState::default())), Code::NewerFormat);
}

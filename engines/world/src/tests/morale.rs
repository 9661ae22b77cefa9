//! Morale's events, tiers and drift.

use loremesh_proto::turn::v1::{Origin, QuestDone, Signal, signal};

use super::table::{Table, refusals};
use crate::morale::Morale;

#[test]
fn events_add_up_and_stop_at_each_end_of_the_scale() {
    let mut table = Table::new(None);
    table.turn("", &["morale event=boss_defeated", "morale event=Trap Triggered"]);
    assert_eq!(table.morale(), 60);
    table.turn("", &["morale event=boss_defeated"; 4]);
    assert_eq!(table.morale(), 100);
    table.turn("", &["morale event=ally_lost"; 6]);
    assert_eq!(table.morale(), 0);
}

#[test]
fn tiers_change_at_their_bounds() {
    let tiers = [14, 15, 34, 35, 64, 65, 84, 85].map(|score| Morale::new(score).tier());
    assert_eq!(tiers, ["broken", "low", "low", "steady", "steady", "high", "high", "inspired"]);
}

#[test]
fn an_unknown_event_moves_nothing_and_the_gm_is_told_the_near_one() {
    let mut table = Table::new(None);
    let records = table.turn("", &["morale event=tresure_found", "morale"]);
    assert_eq!(refusals(&records), ["", "unreadable"]);
    assert!(records[0].note.ends_with("did you mean \"treasure_found\"?"));
    assert_eq!(table.morale(), 50);
}

#[test]
fn morale_drifts_at_each_quarter_day_before_the_turns_events_and_never_past_fifty() {
    let mut table = Table::new(None);
    table.turn("travel", &["morale event=ally_lost"]);
    assert_eq!(table.morale(), 30);
    table.turn("travel", &[]);
    assert_eq!(table.morale(), 31);
    table.turn("none", &["world days=1", "time of_day=evening"]);
    assert_eq!(table.morale(), 36);
    table.set_clock(Some(40), "dawn").unwrap();
    assert_eq!(table.morale(), 36);
    table.turn("", &["morale event=treasure_found", "world days=30"]);
    assert_eq!(table.morale(), 56);
}

#[test]
fn a_completed_quest_lifts_morale_with_no_tag() {
    let mut table = Table::new(None);
    let done = Signal::new(Origin::StoryMark, signal::Kind::QuestDone(QuestDone::default()));
    table.play("", Vec::new(), vec![done]);
    assert_eq!(table.morale(), 60);
}

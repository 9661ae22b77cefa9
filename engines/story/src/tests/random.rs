//! Random scripts that use every part of the format, and random things for a GM to do.
//!
//! The black-box tests play these too, so this file names nothing of its crate.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

/// The flags `a` and `b` stay from minus this to this.
pub const BOUND: i32 = 3;
const EVENTS: usize = 10;

/// What a script may name in a world and a ruleset.
#[derive(Debug)]
pub struct Stage {
    /// The first holds the start, and the second is a town with a walkable `cell`.
    pub places: [&'static str; 4],
    pub cell: (u32, u32),
    pub person: &'static str,
    pub group: &'static str,
    pub board: &'static str,
    pub prop: &'static str,
    pub creature: &'static str,
    pub track: &'static str,
    pub condition: &'static str,
    pub save: &'static str,
}

/// One thing that happens in a reply.
#[derive(Debug, Clone)]
pub enum Move {
    Mark(usize),
    Add(&'static str, i32),
    /// By its index among the stage's.
    Go(usize),
    NamePerson,
    Rest,
    HelpGroup,
    PassDay,
    StartFight,
    BreakProp,
    /// Uses the item that takes 1 from the flag `a`.
    Spend,
    EndFight(&'static str),
}

pub fn replies(turns: usize) -> impl Strategy<Value = Vec<Vec<Move>>> {
    use Move::*;
    let one = prop_oneof![
        3 => (0..EVENTS).prop_map(Mark),
        3 => (flag(), -9..9).prop_map(|(flag, amount)| Add(flag, amount)),
        2 => (0..4_usize).prop_map(Go),
        8 => select(vec![NamePerson, Rest, HelpGroup, PassDay, StartFight, BreakProp, Spend]),
        2 => outcome().prop_map(EndFight),
    ];
    vec(vec(one, 0..6), turns)
}

pub fn script(stage: &'static Stage) -> impl Strategy<Value = Value> {
    let event = (trigger(stage), conditions(stage), vec(action(stage), 1..4), any::<bool>(), -1..2);
    let lists = (conditions(stage), conditions(stage), conditions(stage), any::<bool>());
    (vec(event, EVENTS), lists).prop_map(move |(events, (told, exposed, held, has_save))| {
        let events = events.into_iter().zip(0..).map(|(parts, n)| {
            let (when, conditions, actions, repeat, priority) = parts;
            let repeat = repeat && !feeds_itself(&when, &actions);
            let mut event = json!({"id": format!("e{n}"), "gm": true, "when": when,
                "if": conditions, "do": actions, "priority": priority});
            if repeat {
                event["repeat"] = true.into();
            }
            event
        });
        let number = |id| {
            json!({"id": id, "kind": "number", "initial": 0, "gm": true, "min": -BOUND, "max": BOUND,
                "clock": {"title": id, "segments": 2, "full": "Full.", "hidden": true}})
        };
        let marks = json!([{"track": stage.track, "by": 1}]);
        let mut exposure = json!({"id": "damp", "place": stage.places[0], "hours": 8,
            "tracks": marks, "applies": [stage.condition], "sparedByShade": true, "if": exposed});
        if has_save {
            exposure["save"] = json!({"save": stage.save, "difficulty": 10});
        }
        let foes = json!([{"creature": stage.creature, "adjust": {"maxHp": 5}}]);
        json!({
            "storyVersion": 1,
            "intro": {"mode": "guided", "text": "Begin."},
            "flags": [number("a"), number("b"),
                {"id": "yes", "kind": "bool", "initial": false, "quest": {"title": "Yes", "text": "So."}}],
            "directions": [{"id": "so", "text": "So.", "if": told}],
            "knowledge": [{"id": "so", "person": stage.person, "text": "So.", "if": told}],
            "cutscenes": [
                {"id": "beats", "kind": "beats", "beats": ["So."]},
                {"id": "pages", "kind": "pages", "pages": [{"speaker": stage.person, "text": "So.", "if": told}]},
            ],
            "fights": [{"id": "foes", "name": "Foes", "creatures": foes, "battlefield": stage.board,
                "variants": [{"party": {"min": 2}, "creatures": foes}]}],
            "endings": [{"id": "end", "title": "End", "epilogue": "So.", "cutscene": "pages"}],
            "seasons": [{"place": stage.places[1], "season": "autumn"}],
            "exposures": [exposure],
            "heldGround": [{"id": "dusk", "place": stage.places[0], "marks": marks, "if": held,
                "release": {"owing": {"bonus": {"flag": "b"}}}}],
            "events": events.collect::<Vec<_>>(),
        })
    })
}

fn feeds_itself(when: &Value, actions: &[Value]) -> bool {
    let loops = [("arrive", "move"), ("fight", "fight"), ("deed", "world"), ("meet", "cutscene")];
    loops
        .iter()
        .any(|(on, verb)| when["on"] == *on && actions.iter().any(|it| it.get(verb).is_some()))
}

fn flag() -> impl Strategy<Value = &'static str> {
    select(&["a", "b"][..])
}

fn outcome() -> impl Strategy<Value = &'static str> {
    select(&["victory", "defeat", "flee"][..])
}

fn conditions(stage: &'static Stage) -> impl Strategy<Value = Vec<Value>> {
    let is = || select(&["=", "!=", ">", ">=", "<", "<="][..]);
    let plain = move || {
        prop_oneof![
            5 => (flag(), is(), -2..=2).prop_map(|(flag, is, it)| json!({"flag": flag, "is": is, "value": it})),
            1 => any::<bool>().prop_map(|it| json!({"flag": "yes", "is": "=", "value": it})),
            1 => select(&["in", "out"][..]).prop_map(|is| json!({"party": stage.person, "is": is})),
            1 => is().prop_map(|is| json!({"partySize": {"is": is, "value": 2}})),
        ]
    };
    vec(prop_oneof![4 => plain(), 1 => vec(plain(), 2).prop_map(|any| json!({"any": any}))], 0..2)
}

fn trigger(stage: &'static Stage) -> impl Strategy<Value = Value> {
    let place = || select(&stage.places[..]);
    prop_oneof![
        6 => select(&["start", "flags", "gm", "travel", "rest", "deed"][..]).prop_map(|on| json!({"on": on})),
        2 => (select(&["turn", "day"][..]), 1..6).prop_map(|(on, n)| json!({"on": on, on: n})),
        1 => (1..3).prop_map(|turns| json!({"on": "idle", "turns": turns})),
        2 => (select(&["arrive", "leave"][..]), place()).prop_map(|(on, at)| json!({"on": on, "place": at})),
        1 => outcome().prop_map(|outcome| json!({"on": "fight", "outcome": outcome})),
        3 => select(vec![
            json!({"on": "meet", "person": stage.person}),
            json!({"on": "broke", "prop": stage.prop}),
            json!({"on": "step", "place": stage.places[1], "x": stage.cell.0, "y": stage.cell.1}),
        ]),
    ]
}

fn action(stage: &'static Stage) -> impl Strategy<Value = Value> {
    let place = || select(&stage.places[..]);
    let season = select(vec![json!("winter"), Value::Null]);
    let verb = prop_oneof![
        5 => (flag(), -9..9).prop_map(|(flag, value)| json!({"set": flag, "value": value})),
        5 => (flag(), -9..9).prop_map(|(flag, amount)| json!({"add": flag, "amount": amount})),
        1 => any::<bool>().prop_map(|value| json!({"set": "yes", "value": value})),
        2 => place().prop_map(|place| json!({"move": place})),
        1 => (place(), season).prop_map(|(place, to)| json!({"season": {"place": place, "to": to}})),
        1 => Just(json!({"ending": "end"})),
        12 => select(vec![
            json!({"tell": "So."}),
            json!({"show": "a"}),
            json!({"cutscene": "beats"}),
            json!({"cutscene": "pages"}),
            json!({"music": "reeds"}),
            json!({"music": null}),
            json!({"fight": "foes"}),
            json!({"recruit": stage.person}),
            json!({"dismiss": stage.person}),
            json!({"give": {"item": "Pebble"}}),
            json!({"sheet": {"condition": stage.condition, "state": "off"}}),
            json!({"world": {"deed": "help", "group": stage.group}}),
        ]),
    ];
    (verb, conditions(stage)).prop_map(|(mut action, conditions)| {
        action["if"] = conditions.into();
        action
    })
}

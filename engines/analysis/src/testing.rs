//! Random scripts that fit the world in `tests/saltmarch.world.json`.

use loremesh_dice::Roller;
use serde_json::{Value, json};

/// That world's file.
pub const WORLD: &str = include_str!("tests/saltmarch.world.json");
/// The endings of each script.
pub const ENDINGS: [&str; 2] = ["dawn", "dusk"];

const BOOLS: [&str; 3] = ["lit", "open", "told"];
const NUMBERS: [&str; 2] = ["coins", "dread"];
const PLACES: [&str; 5] = ["p0", "p1", "p2", "p5", "p7"];
const PEOPLE: [&str; 2] = ["p1-1", "p2-1"];

/// A script that passes its checks. It is small, so that its events often get in each other's way.
pub fn random_script(seed: u64) -> Value {
    let mut dice = Dice(Roller::new(seed, "script"));
    let flags: Vec<_> = BOOLS.iter().chain(&NUMBERS).map(|id| dice.flag(id)).collect();
    let events: Vec<_> = (0..3 + dice.0.die(7)).map(|n| dice.event(n)).collect();
    let scenes = ["one", "two"]
        .map(|id| json!({"id": id, "kind": "pages", "pages": [{"text": format!("Scene {id}.")}]}));
    let foes = json!([{"creature": "Eel"}]);
    let fights = ["eels", "more-eels"]
        .map(|id| json!({"id": id, "name": "Eels", "creatures": foes, "battlefield": "b1"}));
    let endings = ENDINGS.map(|id| json!({"id": id, "title": "The end", "epilogue": "So."}));
    let mut script = json!({
        "storyVersion": 1, "flags": flags, "events": events,
        "cutscenes": scenes, "fights": fights, "endings": endings,
    });
    dice.maybe(8, &mut script, "intro", json!({"mode": "defined", "text": "Ilsa Crane waves."}));
    script
}

struct Dice(Roller);

impl Dice {
    fn pick<T: Copy + Default>(&mut self, options: &[T]) -> T {
        options.get(self.0.die(options.len() as u32) as usize - 1).copied().unwrap_or_default()
    }

    fn maybe(&mut self, one_in: u32, object: &mut Value, key: &str, value: Value) {
        if let Some(object) = object.as_object_mut().filter(|_| self.0.die(one_in) == 1) {
            object.insert(key.to_owned(), value);
        }
    }

    fn amount(&mut self) -> f64 {
        self.pick(&[-2.0, -1.0, 0.0, 0.1, 0.5, 1.0, 1.0, 1.0, 2.0, 3.0])
    }

    fn flag(&mut self, id: &str) -> Value {
        let quest = json!({"title": "A quest", "text": "See to it."});
        let mut flag = json!({"id": id, "kind": "bool", "initial": false, "quest": quest});
        if NUMBERS.contains(&id) {
            flag = json!({"id": id, "kind": "number", "initial": 0, "quest": quest});
            self.maybe(2, &mut flag, "min", (-1).into());
            self.maybe(2, &mut flag, "max", 2.into());
        }
        self.maybe(5, &mut flag, "gm", true.into());
        flag
    }

    fn test(&mut self) -> Value {
        let is = self.pick(&["=", "!=", ">", ">=", "<", "<="]);
        match self.0.die(10) {
            1 => json!({"party": self.pick(&PEOPLE), "is": self.pick(&["in", "out"])}),
            2 => json!({"partySize": {"is": is, "value": self.0.die(3)}}),
            3..=6 => json!({"flag": self.pick(&NUMBERS), "is": is, "value": self.amount()}),
            _ => {
                json!({"flag": self.pick(&BOOLS), "is": self.pick(&["=", "!="]), "value": self.pick(&[true, false])})
            }
        }
    }

    fn conditions(&mut self, counts: &[u32]) -> Vec<Value> {
        let count = self.pick(counts);
        let one = |_| {
            if self.0.die(5) == 1 {
                json!({"any": [self.test(), self.test()]})
            } else {
                self.test()
            }
        };
        (0..count).map(one).collect()
    }

    fn trigger(&mut self) -> Value {
        let outcome = self.pick(&["victory", "flee"]);
        match self.0.die(22) {
            1..=3 => json!({"on": "start"}),
            4..=8 => json!({"on": "flags"}),
            9..=10 => json!({"on": "gm"}),
            11..=12 => json!({"on": "turn", "turn": self.0.die(4)}),
            13 => json!({"on": "day", "day": self.0.die(4)}),
            14..=15 => json!({"on": self.pick(&["arrive", "leave"]), "place": self.pick(&PLACES)}),
            16 => json!({"on": "meet", "person": self.pick(&PEOPLE)}),
            17 => json!({"on": "travel"}),
            18 => json!({"on": "idle", "turns": self.0.die(2)}),
            19 => json!({"on": "fight", "outcome": outcome, "fight": "eels"}),
            20 => json!({"on": "fight", "outcome": outcome}),
            21 => json!({"on": "broke", "prop": "Old bell"}),
            _ => json!({"on": "deed", "deed": self.pick(&["help", "damage"])}),
        }
    }

    fn action(&mut self) -> Value {
        let mut action = match self.0.die(20) {
            1..=5 => json!({"set": self.pick(&BOOLS), "value": self.pick(&[true, true, false])}),
            6..=7 => json!({"set": self.pick(&NUMBERS), "value": self.amount()}),
            8..=12 => json!({"add": self.pick(&NUMBERS), "amount": self.amount()}),
            13..=15 => json!({"ending": self.pick(&ENDINGS)}),
            16 => json!({"cutscene": self.pick(&["one", "two"])}),
            17..=18 => json!({"fight": self.pick(&["eels", "more-eels"])}),
            19 => json!({"move": self.pick(&PLACES)}),
            _ => json!({self.pick(&["recruit", "dismiss"]): self.pick(&PEOPLE)}),
        };
        let conditions = self.conditions(&[1]);
        self.maybe(3, &mut action, "if", conditions.into());
        action
    }

    fn event(&mut self, n: u32) -> Value {
        let (when, conditions) = (self.trigger(), self.conditions(&[0, 1, 1, 2]));
        let actions: Vec<_> = (0..self.0.die(3)).map(|_| self.action()).collect();
        let is_on = |kind: &str| when.get("on").is_some_and(|on| on == kind);
        let does = |verb: &str| actions.iter().any(|action| action.get(verb).is_some());
        let would_loop = (is_on("arrive") && does("move")) || (is_on("fight") && does("fight"));
        let priority = self.0.die(3);
        let mut event = json!({"id": format!("e{n}"), "when": when, "if": conditions, "do": actions, "priority": priority});
        self.maybe(if is_on("gm") { 1 } else { 8 }, &mut event, "gm", true.into());
        if !would_loop {
            self.maybe(4, &mut event, "repeat", true.into());
        }
        event
    }
}

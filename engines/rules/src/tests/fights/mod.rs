//! Fights, by the GM's tags and the story's commands.

mod dying;
mod held_ground;
mod roster;
mod steps;

use loremesh_proto::rules::v1::{DescribeFightRequest, Fight, Fighter};
use loremesh_proto::turn::v1::{Command, Encounter, Foe, Origin, signal};
use serde_json::{Value, json};

use super::table::{FENLIGHT, Table, book, member, patched};
use crate::describe_fight;

/// Ira and Bo in Fenlight, patched. Each has 20 health, and the live state given.
fn pair(patches: Value, [ira, bo]: [Value; 2]) -> Table {
    let party = vec![member("Ira", json!({}), ira), member("Bo", json!({}), bo)];
    Table::new(book(&patched(FENLIGHT, patches), &[]), party)
}

fn fighting(foes: &str, patches: Value) -> Table {
    let mut table = pair(patches, [json!({}), json!({})]);
    table.expect(&format!("fight: start={foes}"), &[], "result=\"ok\"");
    table
}

fn foe(creature: &str, count: u32) -> Foe {
    Foe { creature: creature.into(), count, ..Foe::default() }
}

fn encounter(id: &str, foes: Vec<Foe>) -> Command {
    let encounter =
        Encounter { id: id.into(), name: "Ambush".into(), foes, ..Encounter::default() };
    Command { encounter: Some(encounter.into()), ..Command::new("fight", Origin::StoryEvent) }
}

impl Table {
    fn fight(&self) -> Fight {
        let request = DescribeFightRequest { state: self.state.clone(), ruleset: None };
        describe_fight(Some(&self.book), request).unwrap().fight.unwrap()
    }

    fn fighter(&self, name: &str) -> Fighter {
        self.fight().fighters.into_iter().find(|fighter| fighter.name == name).unwrap()
    }

    fn foes(&self) -> Vec<String> {
        self.fight().fighters.into_iter().filter(|it| it.foe).map(|it| it.name).collect()
    }

    fn signals(&self) -> Vec<signal::Kind> {
        self.latest.signals.iter().filter_map(|signal| signal.kind.clone()).collect()
    }

    /// Begins a turn, and gives what the GM is told of the fight.
    fn told(&mut self) -> String {
        self.open(Vec::new(), &[]);
        let sections = self.latest.prompt.iter().flat_map(|prompt| &prompt.turn);
        sections.filter(|it| it.title.starts_with("The fight")).map(|it| it.body.as_str()).collect()
    }
}

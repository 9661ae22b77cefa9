//! The `loot` tag, which is answered by the adds that it rolls.

use loremesh_proto::turn::v1::{Command, Record};
use loremesh_tags::Tag;
use loremesh_text::cut;

use super::Clerk;
use super::order::{Action, Order};
use crate::refusal::{LONGEST_VALUE, Refusal};

impl Clerk<'_, '_> {
    pub(super) fn loot(&mut self, command: &Command) -> Vec<Record> {
        let words = command.words.join(" ");
        let name = command.text("table").unwrap_or(&words);
        if name.is_empty() {
            return vec![
                Refusal::new("unreadable", "Name the table with table=.").quoting(command),
            ];
        }
        self.roll_loot(command, name).unwrap_or_else(|refusal| {
            let who = command.text("who").map(|who| cut(who, LONGEST_VALUE));
            vec![
                refusal
                    .on(Tag::new("loot").with("table", cut(name, LONGEST_VALUE)).maybe("who", who)),
            ]
        })
    }

    fn roll_loot(&mut self, command: &Command, name: &str) -> Result<Vec<Record>, Refusal> {
        let book = self.turn.book;
        let tables =
            book.and_then(|book| book.rules.items.as_ref()).map(|items| &items.loot_tables);
        let (book, tables) =
            book.zip(tables.filter(|tables| !tables.is_empty())).ok_or_else(|| {
                Refusal::new("no-loot-tables", "This game has no loot tables. Add what is found.")
            })?;
        let receiver = self.receiver(command)?;
        let table = tables.find(name).ok_or_else(|| {
            Refusal::unknown("unknown-loot-table", "loot table", name, &tables.hint(name))
        })?;
        let drops = table.roll(book, &mut self.turn.roller);
        if drops.is_empty() {
            let record =
                Tag::new("loot").with("table", &table.id).with("result", "nothing").record();
            return Ok(vec![record.noting(format!("{}: nothing was found.", table.label))]);
        }
        // The GM wrote the reply without knowing what the table would give.
        let found: Vec<_> =
            drops.iter().map(|(thing, count)| format!("{} x{count}", thing.label)).collect();
        let mut records = Vec::new();
        for (thing, count) in drops {
            let order = Order { command, action: Action::Add, thing: thing.clone(), count };
            records.extend(self.hand_out(&order, receiver));
        }
        if let Some(first) = records.iter_mut().find(|record| record.refusal.is_empty()) {
            first.note = format!("{}: found {}.", table.label, found.join(", "));
        }
        Ok(records)
    }
}

//! Tests of items, and a game to play their tags against.

mod bags;
mod checking;
mod equipment;
mod loot;
mod market;
mod money;
mod prompt;
mod properties;

use loremesh_proto::rules::v1::{
    ApplyRequest, ApplyResponse, DescribeMarketRequest, Market, NewMember, Phase,
};
use loremesh_proto::turn::v1::{Command, Origin, Record, Venue, piece};
use serde_json::{Value, json};

use super::table::{FENLIGHT, Table, book, command, patched};
use crate::items::describe_market;

/// Fenlight with weight (encumbered above 10, and 20 at most), binding, and more to buy.
fn outfitted(patches: Value) -> Value {
    let entry =
        |id: &str, label: &str, item: Value| json!({"id": id, "label": label, "item": item});
    let tallies = |amount: u32| json!({"amount": amount, "unit": "tally"});
    let base = json!({
        "/items/stats": [{"id": "weight", "label": "Weight", "type": "number", "min": 0, "max": 99, "integer": false},
            {"id": "ward", "label": "Ward", "type": "number", "min": 0, "max": 9}],
        "/items/carry": {"stat": "weight", "encumberedAbove": {"const": 10}, "limit": {"const": 20}, "unit": "lb"},
        "/items/binding": {"label": "Oaths", "max": {"const": 1}},
        "/catalogs/1/entries/-1": entry("brick", "Peat Brick", json!({"category": "cloth", "stats": {"weight": 4}, "cost": tallies(1)})),
        "/catalogs/1/entries/-2": entry("tonic", "Tonic, bitter", json!({"category": "cloth", "stack": 3, "cost": tallies(1),
            "sold": {"limited": 2}, "use": {"consumes": true}})),
        "/catalogs/1/entries/-3": entry("circlet", "Circlet", json!({"category": "charm", "slots": {"head": 1}, "stats": {"ward": 2},
            "binds": {"needsWorn": true}, "worn": {"abilities": {"wits": {"add": 4}}}, "carried": {"abilities": {"grace": {"set": 16}}}})),
        "/catalogs/1/entries/-4": entry("fetter", "Fetter", json!({"category": "cloth", "slots": {"hands": 1}, "binds": {"cursed": true}, "cost": tallies(2)})),
        "/catalogs/1/entries/-5": entry("ferry", "Ferry Ride", json!({"category": "cloth", "service": true, "cost": tallies(1)})),
    });
    patched(&patched(FENLIGHT, base).to_string(), patches)
}

/// A party in a town.
struct Fair {
    table: Table,
    venue: Venue,
    latest: ApplyResponse,
}

impl Fair {
    /// `bags` maps each member's name to what they hold.
    fn new(bags: Value) -> Self {
        Self::under(json!({}), bags)
    }

    /// Every layer that the patches declare is chosen.
    fn under(patches: Value, bags: Value) -> Self {
        let file = outfitted(patches);
        let layers = file["layers"].as_array().into_iter().flatten();
        let layers: Vec<_> = layers.map(|layer| layer["id"].as_str().unwrap()).collect();
        let members = bags.as_object().unwrap().iter().map(|(name, bag)| NewMember {
            name: name.clone(),
            bag: serde_json::from_value(bag.clone()).unwrap(),
            ..NewMember::default()
        });
        let venue = Venue { market_size: "town".into(), market_day: 1, ..Venue::default() };
        let table = Table::new(book(&file, &layers), members.collect());
        Self { table, venue, latest: ApplyResponse::default() }
    }

    fn apply(&mut self, phase: Phase, commands: Vec<Command>, dice: &[u32]) -> Vec<Record> {
        let request = ApplyRequest {
            state: self.table.state.clone(),
            phase: phase.into(),
            commands,
            venue: Some(self.venue.clone()),
            dice: dice.to_vec(),
            ..ApplyRequest::default()
        };
        self.latest = crate::apply(Some(&self.table.book), Default::default(), request).unwrap();
        assert!(self.latest.dice.is_empty(), "dice left over");
        self.table.state.clone_from(&self.latest.state);
        let pieces = self.latest.answers.iter().flat_map(|answer| answer.pieces.clone());
        pieces
            .filter_map(|piece| {
                if let piece::Kind::Record(record) = piece.kind? { Some(record) } else { None }
            })
            .collect()
    }

    /// Plays one reply. A tag with no name is an `inventory` tag, and starts with its action.
    fn reply(&mut self, tags: &[&str], dice: &[u32]) -> Vec<Record> {
        self.apply(Phase::Reply, tags.iter().map(|text| tag(text)).collect(), dice)
    }

    /// Each answer's refusal code, or `ok`, with spaces between.
    fn outcomes(&mut self, tags: &[&str]) -> String {
        codes(&self.reply(tags, &[]))
    }

    /// The same for what a player does through a client.
    fn player(&mut self, text: &str) -> String {
        let command = Command { origin: Origin::Client.into(), ..tag(text) };
        codes(&self.apply(Phase::Reply, vec![command], &[]))
    }

    /// Plays one tag, and asserts that its answer holds `wanted`.
    #[track_caller]
    fn answers(&mut self, tag: &str, wanted: &str) {
        let text = self.reply(&[tag], &[]).remove(0).text;
        assert!(text.contains(wanted), "{wanted}\nis not in\n{text}");
    }

    /// A member's stacks, as `2 Pin, 1 Cloak`.
    fn bag(&self, place: usize) -> String {
        let bag = self.table.members().remove(place).bag;
        let mut stacks: Vec<_> = bag.iter().map(|stack| (&stack.label, stack.count)).collect();
        stacks.sort_by_key(|(label, _)| *label);
        stacks
            .iter()
            .map(|(label, count)| format!("{count} {label}"))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn market(&self) -> Option<Market> {
        let (state, venue) = (self.table.state.clone(), Some(self.venue.clone()));
        let request = DescribeMarketRequest { state, venue, ..DescribeMarketRequest::default() };
        describe_market(Some(&self.table.book), request).unwrap().market
    }
}

/// As [`command`], with `;` for a comma inside a value.
fn tag(text: &str) -> Command {
    let is_named = text.starts_with("loot:") || text.starts_with("skill_check:");
    let mut command =
        command(&if is_named { text.into() } else { format!("inventory: action={text}") });
    command.attributes.values_mut().for_each(|value| *value = value.replace(';', ","));
    command
}

fn codes(records: &[Record]) -> String {
    let codes =
        records.iter().map(|record| if record.refusal.is_empty() { "ok" } else { &record.refusal });
    codes.collect::<Vec<_>>().join(" ")
}

/// Patches that declare one layer with these keys.
fn layer(mut keys: Value) -> Value {
    (keys["id"], keys["label"]) = ("variant".into(), "Variant".into());
    json!({"/layers": [keys]})
}

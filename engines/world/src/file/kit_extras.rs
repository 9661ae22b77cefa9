//! The optional parts of a kit: people, loot, money, elements and battle scenes.

use std::collections::BTreeSet;

use loremesh_diagnostics::At;
use loremesh_text::fold;
use schemars::JsonSchema;
use serde::Deserialize;

use super::battlefield::SceneKind;
use super::kit::Kit;
use super::limits::{Members, WORD};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct People {
    pub roles: Vec<Role>,
    pub hair: Vec<String>,
    pub marks: Vec<String>,
    pub ages: Option<Vec<String>>,
    pub builds: Option<Vec<String>>,
    pub temperaments: Option<Vec<String>>,
    pub values: Option<Vec<String>>,
    pub speech: Option<Vec<String>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Role {
    pub label: String,
    #[serde(default)]
    pub tags: Vec<String>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Loot {
    pub common: Vec<String>,
    pub uncommon: Vec<String>,
    pub rare: Vec<String>,
    pub epic: Vec<String>,
    pub legendary: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Money {
    pub label: String,
    pub units: Vec<Coin>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Coin {
    pub label: String,
    pub value: u64,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Ware {
    pub name: String,
    pub price: u64,
    /// The rank of the smallest settlement that sells it.
    #[serde(default)]
    pub from: u32,
    #[serde(default)]
    pub service: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Element {
    pub label: String,
    pub emoji: Option<String>,
    pub color: Option<String>,
    pub weather: Option<ElementWeather>,
    #[serde(default)]
    pub beats: Vec<String>,
}

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ElementWeather {
    Hot,
    Charged,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Reaction {
    pub on: String,
    pub with: String,
    pub label: String,
    pub times: f64,
    pub note: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Scene {
    pub label: String,
    pub like: SceneKind,
}

impl Kit {
    pub(super) fn check_extras(&self, at: &At) {
        if let Some(people) = &self.people {
            people.check(&at.key("people"));
        }
        if let Some(loot) = &self.loot {
            loot.check(&at.key("loot"));
        }
        self.check_trade(at);
        self.check_elements(at);
        if let Some(scenes) = &self.scenes {
            for (at, scene) in at.list("scenes", scenes, 1..=24) {
                at.key("label").text(&scene.label, WORD);
            }
        }
        for (kind, word) in &self.tiles {
            at.key("tiles").key(kind).text(word, WORD);
        }
    }

    fn check_trade(&self, at: &At) {
        if let Some(money) = &self.money {
            money.check(&at.key("money"));
        } else if !self.shop.is_empty() {
            at.key("shop").error("invalid", "a shop needs the kit's \"money\"");
        }
        for (at, ware) in at.list("shop", &self.shop, 0..=60) {
            at.key("name").text(&ware.name, WORD);
            at.key("price").within(ware.price, 0..=1_000_000_000);
            at.key("from").within(ware.from, 0..=11);
        }
    }

    fn check_elements(&self, at: &At) {
        let labels: BTreeSet<_> =
            self.elements.iter().map(|element| fold(&element.label)).collect();
        let refer = |at: At, name: &str| {
            if !labels.contains(&fold(name)) {
                at.unknown("element", name, &labels);
            }
        };
        for (at, element) in at.list("elements", &self.elements, 0..=12) {
            at.key("label").text(&element.label, WORD);
            for (at, beaten) in at.list("beats", &element.beats, 0..=8) {
                refer(at, beaten);
            }
        }
        for (at, reaction) in at.list("reactions", &self.reactions, 0..=24) {
            refer(at.key("on"), &reaction.on);
            refer(at.key("with"), &reaction.with);
            at.key("label").text(&reaction.label, WORD);
            at.key("times").within(reaction.times, 0.1..=5.0);
            at.optional_text("note", &reaction.note, 200);
        }
    }
}

impl People {
    fn check(&self, at: &At) {
        for (at, role) in at.list("roles", &self.roles, 1..=60) {
            at.key("label").text(&role.label, WORD);
            at.texts("tags", &role.tags, 0..=12, WORD);
        }
        let lists = [
            ("hair", Some(&self.hair), 30),
            ("marks", Some(&self.marks), 40),
            ("ages", self.ages.as_ref(), 12),
            ("builds", self.builds.as_ref(), 20),
            ("temperaments", self.temperaments.as_ref(), 30),
            ("values", self.values.as_ref(), 30),
            ("speech", self.speech.as_ref(), 20),
        ];
        for (key, words, most) in lists {
            if let Some(words) = words {
                at.texts(key, words, 1..=most, WORD);
            }
        }
    }
}

impl Loot {
    fn check(&self, at: &At) {
        let lists = [
            ("common", &self.common),
            ("uncommon", &self.uncommon),
            ("rare", &self.rare),
            ("epic", &self.epic),
            ("legendary", &self.legendary),
        ];
        lists.iter().for_each(|(key, words)| at.texts(key, words, 0..=20, WORD));
        if lists.iter().all(|(_, words)| words.is_empty()) {
            at.error("too-few", "needs a word in at least one rarity");
        }
    }
}

impl Money {
    fn check(&self, at: &At) {
        at.key("label").text(&self.label, WORD);
        for (at, coin) in at.list("units", &self.units, 1..=6) {
            at.key("label").text(&coin.label, WORD);
            at.key("value").within(coin.value, 1..=1_000_000);
        }
        if !self.units.iter().any(|coin| coin.value == 1) {
            at.key("units").error("invalid", "one unit must be worth 1");
        }
    }
}

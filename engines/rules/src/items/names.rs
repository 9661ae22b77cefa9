//! From the name in a tag to the item or coin that it means.

use std::collections::BTreeMap;

use loremesh_text::{cut, fold, one_line};

use crate::Rulebook;
use crate::format::Definition;

const LONGEST_NAME: usize = 120;

/// Something that a bag can hold.
#[derive(Debug, Clone)]
pub(crate) struct Thing {
    /// `<catalog>/<entry>` or `coin:<unit>`; empty if the ruleset does not know it.
    pub reference: String,
    pub label: String,
    /// A layer hides the item, or removes the coin.
    pub withdrawn: bool,
}

impl Thing {
    /// A thing that is only a name.
    pub fn plain(name: &str) -> Self {
        let label = one_line(cut(name, LONGEST_NAME));
        Self { reference: String::new(), label, withdrawn: false }
    }
}

/// Every name of every item and coin, built once for a rulebook.
#[derive(Debug, Default)]
pub(crate) struct Names {
    things: Vec<Thing>,
    /// Folded labels, aliases and refs to places in `things`, best match first.
    by_name: BTreeMap<String, Vec<usize>>,
    /// Coins, by the singular of their ids and labels.
    by_coin: BTreeMap<String, usize>,
}

impl Names {
    pub fn new(rules: &Definition, narrowing: &crate::layers::Narrowing) -> Self {
        let mut names = Self::default();
        let mut later = Vec::new();
        for catalog in &rules.catalogs {
            for entry in catalog.entries().iter().filter(|entry| entry.item.is_some()) {
                let (place, reference) = (names.things.len(), catalog.ref_of(entry));
                names.by_name.entry(fold(&entry.label)).or_default().push(place);
                let others = entry.aliases.iter().flatten().chain([&reference]);
                later.extend(others.map(|name| (fold(name), place)));
                let withdrawn = narrowing.hidden.contains(&reference);
                names.things.push(Thing { reference, label: entry.label.clone(), withdrawn });
            }
        }
        for (_, coin) in rules.items.iter().flat_map(|items| items.coins()) {
            let (place, reference) = (names.things.len(), format!("coin:{}", coin.id));
            for name in [&coin.id, &coin.label].into_iter().chain(&coin.one) {
                names.by_coin.entry(singular(name)).or_insert(place);
            }
            later.push((reference.clone(), place));
            let withdrawn = narrowing.removed_coins.contains(&coin.id);
            names.things.push(Thing { reference, label: coin.label.clone(), withdrawn });
        }
        for (name, place) in later {
            names.by_name.entry(name).or_default().push(place);
        }
        names
    }

    /// Everything that `name` may mean, best first, withdrawn things included.
    pub fn matches(&self, name: &str) -> impl Iterator<Item = &Thing> {
        let items = self.by_name.get(&fold(name)).into_iter().flatten();
        items.chain(self.by_coin.get(&singular(name))).filter_map(|place| self.things.get(*place))
    }

    /// The item with this ref, or with this entry id in any catalog, unless it is hidden.
    pub fn by_entry(&self, name: &str) -> Option<&Thing> {
        self.things.iter().filter(|thing| !thing.withdrawn).find(|thing| {
            thing.reference.split_once('/').is_some_and(|(_, id)| id == name)
                || thing.reference == name
        })
    }
}

/// The item or coin that `name` means in this game.
pub(super) fn find<'b>(book: Option<&'b Rulebook>, name: &str) -> Option<&'b Thing> {
    book?.names.matches(name).find(|thing| !thing.withdrawn)
}

fn singular(name: &str) -> String {
    let name = fold(name);
    match name.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None => name.strip_suffix('s').unwrap_or(&name).to_owned(),
    }
}

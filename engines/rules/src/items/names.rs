//! From the name in a tag to the item or coin that it means.

use std::collections::BTreeMap;

use loremesh_diagnostics::did_you_mean;
use loremesh_proto::rules::v1::HeldStack;
use loremesh_text::{cut, fold, one_line};

use super::loose::{Loose, singular};
use super::{Coin, Item};
use crate::Rulebook;
use crate::format::Definition;
use crate::layers::Narrowing;
use crate::refusal::LONGEST_VALUE;

/// Something that a bag can hold.
#[derive(Debug, Clone)]
pub(crate) struct Thing {
    /// `<catalog>/<entry>` or `coin:<unit>`; empty if the ruleset does not know it.
    pub reference: String,
    pub label: String,
}

impl Thing {
    /// A thing that is only a name.
    pub fn plain(name: &str) -> Self {
        Self { reference: String::new(), label: one_line(cut(name.trim(), LONGEST_VALUE)) }
    }

    pub fn coin(coin: &Coin) -> Self {
        Self { reference: format!("coin:{}", coin.id), label: coin.label.clone() }
    }

    pub fn held(stack: &HeldStack) -> Self {
        Self { reference: stack.r#ref.clone(), label: stack.name.clone() }
    }

    pub fn is_plain(&self) -> bool {
        self.reference.is_empty()
    }

    pub fn is(&self, other: &Self) -> bool {
        self.is_known_as(&other.reference, &other.label)
    }

    /// Whether `stack` is some number of this.
    pub fn is_in(&self, stack: &HeldStack) -> bool {
        self.is_known_as(&stack.r#ref, &stack.name)
    }

    fn is_known_as(&self, reference: &str, label: &str) -> bool {
        reference == self.reference && (!self.is_plain() || fold(label) == fold(&self.label))
    }

    pub fn item<'b>(&self, book: Option<&'b Rulebook>) -> Option<&'b Item> {
        item_of(book, &self.reference)
    }
}

/// The item with this ref, hidden or not.
pub(super) fn item_of<'b>(book: Option<&'b Rulebook>, reference: &str) -> Option<&'b Item> {
    book?.rules.entry(reference)?.item.as_deref()
}

/// The unit id in a coin's ref.
pub(super) fn unit_of(reference: &str) -> Option<&str> {
    reference.strip_prefix("coin:")
}

#[derive(Debug)]
struct Known {
    thing: Thing,
    /// A layer hides the item, or removes the coin.
    withdrawn: bool,
    /// For an item, the place of its catalog and of its entry.
    entry: Option<(usize, usize)>,
}

/// Every name of every item and coin. The numbers are places in `known`.
#[derive(Debug, Default)]
pub(crate) struct Names {
    known: Vec<Known>,
    /// Folded labels, and after them aliases.
    by_name: BTreeMap<String, Vec<usize>>,
    /// The singulars of coins' ids and labels.
    by_coin: BTreeMap<String, Vec<usize>>,
    by_ref: BTreeMap<String, usize>,
    /// Only the items that no layer hides.
    loose: Loose,
}

impl Names {
    pub fn new(rules: &Definition, narrowing: &Narrowing) -> Self {
        let mut names = Self::default();
        let mut aliases = Vec::new();
        for (nth_catalog, catalog) in rules.catalogs.iter().enumerate() {
            let entries = catalog.entries().iter().enumerate();
            for (nth, entry) in entries.filter(|(_, entry)| entry.item.is_some()) {
                let thing = Thing { reference: catalog.ref_of(entry), label: entry.label.clone() };
                let withdrawn = narrowing.hidden.contains(&thing.reference);
                let place = names.push(Known { thing, withdrawn, entry: Some((nth_catalog, nth)) });
                names.by_name.entry(fold(&entry.label)).or_default().push(place);
                aliases.extend(entry.aliases.iter().flatten().map(|alias| (fold(alias), place)));
                for name in entry.aliases.iter().flatten().chain([&entry.label]) {
                    if !withdrawn {
                        names.loose.insert(name, place);
                    }
                }
            }
        }
        for (alias, place) in aliases {
            names.by_name.entry(alias).or_default().push(place);
        }
        for (_, coin) in rules.items.iter().flat_map(|items| items.coins()) {
            let withdrawn = narrowing.removed_coins.contains(&coin.id);
            let place = names.push(Known { thing: Thing::coin(coin), withdrawn, entry: None });
            for name in [&coin.id, &coin.label].into_iter().chain(&coin.one) {
                names.by_coin.entry(singular(&fold(name))).or_default().push(place);
            }
        }
        names
    }

    fn push(&mut self, known: Known) -> usize {
        let place = self.known.len();
        self.by_ref.insert(known.thing.reference.clone(), place);
        self.known.push(known);
        place
    }

    /// All that has exactly this name, best first: by label, alias, coin and ref.
    fn matches(&self, name: &str) -> impl Iterator<Item = &Known> {
        let name = fold(name);
        let lists = [self.by_name.get(&name), self.by_coin.get(&singular(&name))];
        let places = lists.into_iter().flatten().flatten().chain(self.by_ref.get(&name));
        places.filter_map(|place| self.known.get(*place))
    }

    /// What has exactly this name in this game.
    pub fn exact(&self, name: &str) -> Option<&Thing> {
        self.matches(name).find(|known| !known.withdrawn).map(|known| &known.thing)
    }

    /// All that has exactly this name, best first, whether or not a layer has withdrawn it.
    pub fn all(&self, name: &str) -> impl Iterator<Item = &Thing> {
        self.matches(name).map(|known| &known.thing)
    }

    /// The one item that `name` is a wordier form of. The name of a hidden item is no other's.
    pub fn loose(&self, name: &str) -> Option<&Thing> {
        let place = self.loose.find(name).filter(|_| self.matches(name).next().is_none())?;
        self.known.get(place).map(|known| &known.thing)
    }

    /// The item that a trader would take `name` for: "rope" is the only rope that there is.
    pub fn traded(&self, name: &str) -> Option<&Thing> {
        self.exact(name).or_else(|| self.loose(name)).or_else(|| {
            let place = self.loose.ending_in(name).filter(|_| self.all(name).next().is_none())?;
            self.known.get(place).map(|known| &known.thing)
        })
    }

    pub fn by_ref(&self, reference: &str) -> Option<&Thing> {
        let known = self.known.get(*self.by_ref.get(reference)?)?;
        (!known.withdrawn).then_some(&known.thing)
    }

    /// The item with this ref, or with this entry id in any catalog, unless it is hidden.
    pub fn by_entry(&self, name: &str) -> Option<&Thing> {
        let has_id =
            |thing: &&Thing| thing.reference.split_once('/').is_some_and(|(_, id)| id == name);
        self.by_ref(name).or_else(|| self.visible().map(|known| &known.thing).find(has_id))
    }

    /// The items that no layer hides, in catalog order.
    pub fn items<'b>(
        &'b self,
        rules: &'b Definition,
    ) -> impl Iterator<Item = (&'b Thing, &'b Item)> {
        self.visible().filter_map(|known| {
            let (catalog, entry) = known.entry?;
            Some((
                &known.thing,
                rules.catalogs.get(catalog)?.entries().get(entry)?.item.as_deref()?,
            ))
        })
    }

    /// `; did you mean "…"?`, or nothing.
    pub fn hint(&self, name: &str) -> String {
        did_you_mean(name, self.visible().map(|known| &known.thing.label))
    }

    fn visible(&self) -> impl Iterator<Item = &Known> {
        self.known.iter().filter(|known| !known.withdrawn)
    }
}

//! Gives out names, each once. The brief's pools come first, then the kit's syllables, then our lists.

use std::collections::BTreeSet;

use loremesh_text::{cut, prompt_hazard};

use super::Chance;
use super::words::Words;
use crate::file::brief::{Brief, NameOrder};
use crate::file::kit::Kit;
use crate::world::name_key;

const LONGEST: usize = 56;
const TRIES: usize = 12;

pub(crate) struct Names<'a> {
    pub kit: &'a Kit,
    pub brief: &'a Brief,
    pub words: Words,
    taken: BTreeSet<String>,
}

impl<'a> Names<'a> {
    pub fn new(kit: &'a Kit, brief: &'a Brief) -> Self {
        let mut names = Self { kit, brief, words: Words::of(kit), taken: BTreeSet::new() };
        names.reserve(brief.places.iter().map(|place| &place.name));
        names.reserve(brief.groups.iter().map(|group| &group.name));
        names
    }

    pub fn reserve<'n>(&mut self, names: impl IntoIterator<Item = &'n String>) {
        self.taken.extend(names.into_iter().map(|name| name_key(name)));
    }

    /// A name that `make` comes up with, set apart by a word or a number if they are all taken.
    pub fn fresh(
        &mut self,
        chance: &mut Chance,
        mut make: impl FnMut(&Words, &mut Chance) -> String,
    ) -> String {
        let mut name = String::new();
        for attempt in 0..2 * TRIES {
            name = make(&self.words, chance);
            if attempt >= TRIES {
                let again = self.words.say("again", &[], &[], chance);
                name = match name.strip_prefix("The ") {
                    Some(rest) => format!("The {again} {rest}"),
                    None => format!("{again} {name}"),
                };
            }
            if let Some(name) = self.claim(&name) {
                return name;
            }
        }
        let stem = cut(&name, LONGEST - 8).replace(['{', '}'], "");
        (2..u32::MAX).find_map(|nth| self.claim(&format!("{stem} {nth}"))).unwrap_or(name)
    }

    /// `setting` is the kind of ground round the settlement.
    pub fn settlement(&mut self, culture: &str, setting: &str, chance: &mut Chance) -> String {
        let pools = self.brief.place_names.iter().filter(|pool| pool.culture == culture);
        let mut pool: Vec<_> = pools.flat_map(|pool| &pool.names).collect();
        chance.shuffle(&mut pool);
        if let Some(name) = pool.into_iter().find_map(|name| self.claim(name)) {
            return name;
        }
        let (given, family) = self.syllables(culture);
        self.fresh(chance, |words, chance| match family.or(given) {
            Some(syllables) => joined(syllables, chance),
            None => words.say("place", &[culture, setting], &[], chance),
        })
    }

    pub fn person(&mut self, culture: &str, chance: &mut Chance) -> String {
        let brief = self.brief;
        for pool in brief.people_names.iter().filter(|pool| pool.culture == culture) {
            let offer = |chance: &mut Chance| {
                let family = chance.pick(&pool.family).map_or("", String::as_str);
                Some(in_order(chance.pick(&pool.given)?, family, pool.order))
            };
            if let Some(name) = (0..3 * TRIES).find_map(|_| self.claim(&offer(chance)?)) {
                return name;
            }
        }
        let (given, family) = self.syllables(culture);
        let family_first = self.words.list("order", &[]) == ["family-given"];
        let order = if family_first { NameOrder::FamilyGiven } else { NameOrder::GivenFamily };
        let mut tried = 0;
        self.fresh(chance, |words, chance| {
            let mut part = |list, syllables: Option<&[String]>| match syllables {
                Some(syllables) => joined(syllables, chance),
                None => words.say(list, &[culture], &[], chance),
            };
            let (first, mut last) = (part("given", given), part("family", family.or(given)));
            // A crowded world runs short of names, and then families marry.
            tried += 1;
            if tried > TRIES / 2 {
                last = format!("{last}-{}", part("family", family.or(given)));
            }
            in_order(&first, &last, order)
        })
    }

    fn syllables(&self, culture: &str) -> (Option<&'a [String]>, Option<&'a [String]>) {
        let culture = self.kit.cultures.iter().find(|it| it.id == culture);
        let syllables = culture.and_then(|culture| culture.syllables.as_ref());
        syllables.map_or((None, None), |it| (it.given.as_deref(), it.family.as_deref()))
    }

    fn claim(&mut self, name: &str) -> Option<String> {
        let name = cut(name, LONGEST).trim();
        let is_free =
            !name.is_empty() && prompt_hazard(name).is_none() && self.taken.insert(name_key(name));
        is_free.then(|| name.to_owned())
    }
}

fn in_order(given: &str, family: &str, order: NameOrder) -> String {
    match order {
        NameOrder::GivenFamily => format!("{given} {family}"),
        NameOrder::FamilyGiven => format!("{family} {given}"),
        NameOrder::Given => given.to_owned(),
    }
}

/// Two or three syllables, with a capital.
fn joined(syllables: &[String], chance: &mut Chance) -> String {
    let count = if chance.percent(25) { 3 } else { 2 };
    let picked = (0..count).filter_map(|_| chance.pick(syllables));
    capitalised(&picked.map(|syllable| syllable.to_lowercase()).collect::<String>())
}

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

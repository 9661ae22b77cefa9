//! The word lists that names, notes and past events are made from. `words/common.txt` has the form.

use std::collections::BTreeMap;

use super::Chance;
use super::starters::word_lists;
use crate::file::kit::{Kit, Scale};

pub(crate) struct Words(BTreeMap<&'static str, Vec<&'static str>>);

/// Values for a pattern's slots. They are put in as they are, never read as patterns.
pub(crate) type Slots<'a> = &'a [(&'a str, &'a str)];

impl Words {
    /// The lists of the starter kit that is most like `kit`.
    pub fn of(kit: &Kit) -> Self {
        let starter = match kit.family.as_deref() {
            _ if word_lists(&kit.id).is_some() => &kit.id,
            Some("wuxia") => "wuxia_xianxia",
            Some("modern") => "modern_day",
            Some("jazz_age") => "the_1920s",
            Some("wasteland") => "post_apocalyptic",
            Some("scifi") | None if kit.scale == Scale::Sector => "space_opera",
            Some("scifi") => "cyberpunk",
            _ => "high_fantasy",
        };
        let beneath = word_lists("modern_day").filter(|_| starter == "modern_supernatural");
        let files = [Some(include_str!("words/common.txt")), beneath, word_lists(starter)];
        Self(files.into_iter().flatten().flat_map(lists).collect())
    }

    /// The list `name.variant` of the first variant that has one, else the list `name`.
    pub fn list(&self, name: &str, variants: &[&str]) -> &[&'static str] {
        let special = |variant| self.0.get(format!("{name}.{variant}").as_str());
        variants.iter().find_map(special).or_else(|| self.0.get(name)).map_or(&[], Vec::as_slice)
    }

    /// One choice from a list, filled in.
    pub fn say(&self, name: &str, variants: &[&str], slots: Slots, chance: &mut Chance) -> String {
        let pattern = chance.pick(self.list(name, variants)).unwrap_or(&"");
        self.fill(pattern, variants, slots, chance)
    }

    pub fn fill(
        &self,
        pattern: &str,
        variants: &[&str],
        slots: Slots,
        chance: &mut Chance,
    ) -> String {
        let mut text = String::new();
        for piece in pattern.split('{') {
            let Some((name, rest)) = piece.split_once('}') else {
                text += piece;
                continue;
            };
            match slots.iter().find(|(slot, _)| *slot == name) {
                Some((_, value)) => text += value,
                None => text += &self.say(name, variants, slots, chance),
            }
            text += rest;
        }
        text
    }
}

fn lists(file: &'static str) -> BTreeMap<&'static str, Vec<&'static str>> {
    let mut lists = BTreeMap::<_, Vec<_>>::new();
    let lines = file.lines().filter(|line| !line.starts_with('#'));
    for (name, choices) in lines.filter_map(|line| line.split_once(": ")) {
        lists.entry(name).or_default().extend(choices.split(" | "));
    }
    lists
}

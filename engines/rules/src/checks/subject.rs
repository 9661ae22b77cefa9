//! From the name in a check's `skill=` to what is rolled.

use crate::format::{Ability, Layout, List, RowCheck, Skill, Training};
use crate::sheet::{Reading, Row};

const CHECK_WORDS: [&str; 2] = [" ability check", " check"];
const SAVE_WORDS: [&str; 2] = [" saving throw", " save"];
const TOOL_WORDS: [&str; 8] =
    ["tool", "tools", "kit", "supplies", "set", "utensils", "instrument", "instruments"];

#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Trained(Training, &'a Skill),
    Row(&'a List, &'a RowCheck, &'a Row),
    Ability(&'a Ability),
    /// Nothing on the sheet, which rolls with 0.
    Unknown,
}

/// Lower case, with each run of anything but letters and digits as one space.
pub(super) fn plain(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|character: char| !character.is_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub(super) fn find_ability<'a>(layout: &'a Layout, name: &str) -> Option<&'a Ability> {
    let name = plain(name);
    layout.abilities.iter().find(|ability| {
        [&ability.id, &ability.label]
            .into_iter()
            .chain(&ability.short)
            .any(|own| plain(own) == name)
    })
}

impl<'a> Subject<'a> {
    /// `with` is the tag's attribute as written.
    pub fn find(reading: &Reading<'a>, name: &str, with: Option<&str>) -> Self {
        Self::named(reading, &plain(name)).unwrap_or_else(|| {
            let is_tool = plain(name).split(' ').any(|word| TOOL_WORDS.contains(&word));
            let ability = match with {
                Some(with) => find_ability(reading.layout, with),
                None if is_tool => (reading.layout.abilities.iter().rev()).max_by(|one, other| {
                    reading.modifier(&one.id).total_cmp(&reading.modifier(&other.id))
                }),
                None => None,
            };
            ability.map_or(Self::Unknown, Self::Ability)
        })
    }

    fn named(reading: &Reading<'a>, name: &str) -> Option<Self> {
        let layout = reading.layout;
        let trained = |training, name: &str| {
            let mut all =
                layout.trained(training).iter().map(|skill| Self::Trained(training, skill));
            all.find(|subject| subject.is_called(name))
        };
        let less =
            |endings: [&str; 2]| endings.into_iter().find_map(|ending| name.strip_suffix(ending));
        if let Some(save) = trained(Training::Save, name) {
            return Some(save);
        }
        if let Some(base) = less(SAVE_WORDS) {
            let ability = find_ability(layout, base).map(|ability| &ability.id);
            let mut saves = layout
                .saves
                .iter()
                .filter(|save| ability.is_some() && save.ability.as_ref() == ability);
            return match (saves.next(), saves.next()) {
                (Some(only), None) => Some(Self::Trained(Training::Save, only)),
                _ => trained(Training::Save, base),
            };
        }
        [name].into_iter().chain(less(CHECK_WORDS)).find_map(|name| {
            (trained(Training::Skill, name).or_else(|| Self::row(reading, name)))
                .or_else(|| find_ability(layout, name).map(Self::Ability))
        })
    }

    /// Rows that share a name give no check.
    fn row(reading: &Reading<'a>, name: &str) -> Option<Self> {
        let mut found = Vec::new();
        for list in &reading.layout.lists {
            for check in list.checks.iter().flatten() {
                let rows =
                    reading.rows(list).iter().filter(|row| plain(&check.title(list, row)) == name);
                found.extend(rows.map(|row| Self::Row(list, check, row)));
            }
        }
        found.pop().filter(|_| found.is_empty() && !name.is_empty())
    }

    /// Whether `name`, already made plain, is the subject's own.
    pub(crate) fn is_called(self, name: &str) -> bool {
        match self {
            Self::Trained(_, Skill { id, label, .. })
            | Self::Ability(Ability { id, label, .. }) => plain(id) == name || plain(label) == name,
            Self::Row(list, check, row) => plain(&check.title(list, row)) == name,
            Self::Unknown => false,
        }
    }

    /// The number on the sheet. `with` replaces the subject's own ability.
    pub fn number(self, reading: &Reading<'a>, with: Option<&str>) -> f64 {
        match self {
            Self::Trained(training, skill) => reading.skill_number(training, skill, with),
            Self::Row(list, check, row) => {
                let ability = with.or(check.ability.as_deref());
                list.number(row, &check.rating) + ability.map_or(0.0, |id| reading.modifier(id))
            }
            Self::Ability(ability) => {
                let added =
                    ability.check_add.as_ref().map_or(0, |reference| reading.whole(reference));
                reading.modifier(&ability.id) + f64::from(added)
            }
            Self::Unknown => 0.0,
        }
    }
}

impl RowCheck {
    /// What the GM calls this check of a row; empty for a row with no name.
    pub(crate) fn title(&self, list: &List, row: &Row) -> String {
        match (list.text(row, &self.name), &self.label) {
            (name, Some(label)) if !name.is_empty() => format!("{name} ({label})"),
            (name, _) => name.to_owned(),
        }
    }
}

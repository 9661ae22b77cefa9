//! The rules' part of the GM's prompt.

mod checks;
mod sheet_tags;
mod summary;

use loremesh_proto::turn::v1::{PromptSections, Section};

use crate::party::Party;
use crate::{Rulebook, fight, items};

const PARTY_CHANGES: &str = "When someone joins the party or leaves it:\n\
    [party_change: character=\"Name\" change=\"add\"] or change=\"remove\"";

pub(crate) fn sections(book: Option<&Rulebook>, party: &Party) -> PromptSections {
    PromptSections {
        standing: book.map_or_else(|| standing(None), |book| book.standing_prompt.clone()),
        turn: vec![Section::new("Party", summary::party(book, party))],
    }
}

/// The sections that are the same on every turn.
pub(crate) fn standing(book: Option<&Rulebook>) -> Vec<Section> {
    let mut sections = Vec::new();
    if let Some(Rulebook { rules, .. }) = book {
        let reference = rules.header.gm_reference.as_deref().unwrap_or_default();
        sections.push(Section::new(
            "Rules",
            format!("This game uses {}. {reference}", rules.header.name).trim_end(),
        ));
        sections.push(Section::new("Checks", checks::teaching(rules)));
        sections.push(Section::new("Character sheets", sheet_tags::teaching(rules)));
    }
    sections.push(Section::new("Inventory", items::teaching(book)));
    sections.push(Section::new("Fights", fight::TEACHING));
    sections.push(Section::new("Companions", PARTY_CHANGES));
    sections
}

/// `Title: a, b, c.`, or nothing if there is nothing to list.
pub(crate) fn listed<T: AsRef<str>>(
    title: &str,
    entries: impl IntoIterator<Item = T>,
) -> Option<String> {
    let mut entries = entries.into_iter();
    let first = format!("{title}: {}", entries.next()?.as_ref());
    Some(entries.fold(first, |line, entry| line + ", " + entry.as_ref()) + ".")
}

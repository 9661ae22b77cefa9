//! The rules' part of the GM's prompt.

use loremesh_proto::turn::v1::{PromptSections, Section};

use crate::party::Party;
use crate::{Rulebook, items};

pub(crate) fn sections(book: Option<&Rulebook>, party: &Party) -> PromptSections {
    let standing = book.map_or_else(|| standing(None), |book| book.standing_prompt.clone());
    let lines = party.members.iter().map(|member| {
        let reading = book.map(|book| member.read(book));
        let pools = reading.iter().flat_map(|reading| {
            reading
                .pools()
                .into_iter()
                .map(|slot| format!("{} {}", slot.label, slot.show(reading.live)))
        });
        let parts: Vec<_> = pools.chain([items::bag_line(book, member)]).collect();
        format!("{}: {}", member.name(), loremesh_text::one_line(&parts.join("; ")))
    });
    PromptSections {
        standing,
        turn: vec![Section::new("Party", lines.collect::<Vec<_>>().join("\n"))],
    }
}

/// The sections that are the same on every turn.
pub(crate) fn standing(book: Option<&Rulebook>) -> Vec<Section> {
    let mut sections = Vec::new();
    if let Some(Rulebook { rules, .. }) = book {
        let ladder = rules.resolution.common.difficulty_ladder.iter();
        let ladder: Vec<_> =
            ladder.map(|step| format!("{} {}", step.label, step.difficulty())).collect();
        let checks = format!(
            "{}\n[skill_check: skill=\"Name\" dc=\"N\" who=\"Name\"]\nDifficulties: {}.",
            rules.gm.check_guidance,
            ladder.join(", ")
        );
        sections.push(Section::new("Rules", rules.header.gm_reference.clone().unwrap_or_default()));
        sections.push(Section::new("Checks", checks));
        sections.push(Section::new("Sheets", rules.gm.sheet_guidance.clone().unwrap_or_default()));
    }
    sections.push(Section::new("Inventory", items::teaching(book)));
    sections
}

//! Joins the evaluators' sections into the GM's prompt.

use std::collections::BTreeSet;

use loremesh_proto::game::v1::{Prompt, StoredTurn};
use loremesh_proto::turn::v1::{PromptSections, Record, Section};

use super::telling::records;

const ROLE: &str = "\
You are the Game Master. You narrate; an engine keeps the rules, the story and the world.
Each turn it tells you what is true and what must happen. Never contradict it.
To change anything that it keeps, write one of the tags below in your reply, where the change happens.
The engine answers each tag and hides it from the players. Never write a tag's outcome yourself, and use no other tags.";

/// The most answers quoted back to the GM, beyond the first refusal of each code.
const MOST_QUOTED: usize = 60;

/// Each evaluator's share of the prompt.
pub(super) struct Shares {
    pub rules: Option<PromptSections>,
    pub world: Option<PromptSections>,
    pub story: Option<PromptSections>,
}

/// The story comes last in both parts, since a model heeds best what it has just read.
pub(super) fn write(shares: Shares, last_turn: Option<&StoredTurn>, turn: &StoredTurn) -> Prompt {
    let [rules, world, story] =
        [shares.rules, shares.world, shares.story].map(Option::unwrap_or_default);
    let role = [Section::new("Your role", ROLE)];

    let last_answers = last_turn.into_iter().flat_map(|last| {
        records(&last.opening)
            .filter(|record| !record.refusal.is_empty())
            .chain(records(&last.reply))
    });
    let answers =
        [Section::new("How the tags of your last reply were answered", quote(last_answers))];
    let opening =
        [Section::new("What the engine did as this turn began", quote(records(&turn.opening)))];
    let silence = if turn.messages.is_empty() && turn.destination.is_none() {
        "The players add nothing. Go on from where you stopped."
    } else {
        ""
    };
    let silence = [Section::new("The players", silence)];
    Prompt {
        standing: join(&[&role, &rules.standing, &world.standing, &story.standing]),
        turn: join(&[&answers, &world.turn, &rules.turn, &opening, &story.turn, &silence]),
    }
}

fn join(groups: &[&[Section]]) -> String {
    let mut text = String::new();
    for Section { title, body } in
        groups.iter().copied().flatten().filter(|it| !it.body.trim().is_empty())
    {
        let gap = if text.is_empty() { "" } else { "\n\n" };
        text.extend([gap, "## ", title, "\n", body.trim()]);
    }
    text
}

/// Lists the records that the GM should hear of: refusals, and results such as a check's.
fn quote<'a>(records: impl Iterator<Item = &'a Record>) -> String {
    let (mut lines, mut left_out) = (Vec::new(), 0);
    let mut codes = BTreeSet::new();
    for record in records.filter(|record| !record.refusal.is_empty() || !record.note.is_empty()) {
        if !codes.insert(&record.refusal) && lines.len() >= MOST_QUOTED {
            left_out += 1;
        } else if record.refusal.is_empty() {
            lines.push(format!("- {}", record.note));
        } else {
            lines.push(
                format!("- Nothing changed: {} {}", record.text, record.note).trim_end().to_owned(),
            );
        }
    }
    if left_out > 0 {
        lines.push(format!("- And {left_out} more."));
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use loremesh_tags::Tag;

    use super::*;

    #[test]
    fn a_flood_of_refusals_is_cut_short_but_every_code_is_quoted() {
        let mut records = vec![Tag::new("story").accepted()];
        records.extend(vec![Tag::new("omen").refused("unknown-tag"); 100]);
        records.push(Tag::new("sheet").refused("insufficient"));
        let quoted = quote(records.iter());
        assert_eq!(quoted.lines().count(), MOST_QUOTED + 2);
        assert!(quoted.ends_with("reason=\"insufficient\"]\n- And 40 more."));
        assert!(!quoted.contains("story"));
    }
}

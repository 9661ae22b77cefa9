//! Companions: members who come from a people file, and level with the party.

use loremesh_proto::turn::v1::{Companion, StoryFacts};
use loremesh_text::name_key;

use super::{Member, Party, matching};
use crate::Rulebook;
use crate::people::Career;
use crate::refusal::Refusal;
use crate::sheet::Sheet;
use crate::turn::Pack;

impl Party {
    /// Knows companions by their names, however they came to be here, and gives each the highest
    /// build that the rest of the party has reached. None is ever lowered.
    pub fn keep_companions(
        &mut self,
        book: Option<&Rulebook>,
        pack: Pack,
        story: Option<&StoryFacts>,
    ) {
        let Some(people) = pack.people else { return };
        let companions = story.map(|story| story.companions.as_slice()).unwrap_or_default();
        for member in self.members.iter_mut().skip(1).filter(|member| member.person().is_none()) {
            let known = companions.iter().find(|it| name_key(&it.name) == name_key(member.name()));
            if let Some((known, entry)) =
                known.and_then(|it| Some((it, people.companion(&it.person)?)))
            {
                member.make_companion(&known.person, entry.noncombatant);
            }
        }
        let Some(book) = book else { return };
        for place in 0..self.members.len() {
            let person = self.members.get(place).and_then(Member::person);
            let career = person.and_then(|person| people.companion(person)?.career(book));
            let Some(career) = career else { continue };
            let others = self.members.iter().filter(|member| member.person().is_none());
            let top = top_level(book, career, others);
            if let Some((member, stage)) = self.members.get_mut(place).zip(career.stage_for(top)) {
                member.advance_to(book, career, stage);
            }
        }
    }

    /// The highest level of any member. Only a people file says how a level is read.
    pub fn level(&self, book: Option<&Rulebook>, pack: Pack) -> Option<f64> {
        let book = book?;
        Some(top_level(book, pack.people?.any_career(book)?, self.members.iter()))
    }
}

fn top_level<'m>(
    book: &Rulebook,
    career: &Career,
    members: impl Iterator<Item = &'m Member>,
) -> f64 {
    members.map(|member| career.level_of(&member.read(book))).fold(0.0, f64::max)
}

impl Member {
    /// A blank sheet gives way to any build, and one that has been filled in only to a higher one.
    fn advance_to(&mut self, book: &Rulebook, career: &Career, stage: u32) {
        if stage <= self.companion_level() {
            return;
        }
        let is_blank = *self.sheet() == Sheet::blank(&book.rules.sheet);
        let is_higher = f64::from(stage) > career.level_of(&self.read(book));
        if let Some(sheet) = career.sheet_at(book, stage).filter(|_| is_blank || is_higher) {
            self.set_sheet(sheet);
        }
        self.set_companion_level(stage);
    }
}

/// The name under which someone new joins. Where there are companions, only they may.
pub(super) fn joining<'n>(companions: &'n [Companion], name: &'n str) -> Result<&'n str, Refusal> {
    let names = companions.iter().map(|companion| companion.name.as_str());
    match matching(names.clone(), name).as_slice() {
        _ if companions.is_empty() => Ok(name),
        [only] => Ok(names.clone().nth(*only).unwrap_or(name)),
        _ => {
            let names = names.collect::<Vec<_>>().join(", ");
            Err(Refusal::new("not-a-companion", format!("Only these may join the party: {names}.")))
        }
    }
}

//! The `party_change` tag: someone joins the party, or leaves it.

use loremesh_proto::rules::v1::{MemberState, NewMember};
use loremesh_proto::turn::v1::{Answer, Command, Companion, PartyChange, segment};
use loremesh_tags::Tag;
use loremesh_text::{cut, name_key};

use super::companions::joining;
use super::{MOST_MEMBERS, Member, Party, is_everyone};
use crate::Rulebook;
use crate::refusal::{LONGEST_VALUE, Refusal};
use crate::turn::Turn;

pub(crate) fn answer(turn: &mut Turn, commands: &[&Command]) -> Vec<Answer> {
    let story = turn.request.story.as_ref();
    let companions = story.map(|story| story.companions.as_slice()).unwrap_or_default();
    let answers = commands.iter().map(|command| {
        let size = turn.party.members.len();
        let name = ["character", "name", "who"].into_iter().find_map(|key| command.text(key));
        let change = command.text("change").map(str::to_lowercase);
        let (Some(name), Some(change @ ("add" | "remove"))) = (name, change.as_deref()) else {
            return Refusal::new("malformed", "Give character=, and change= as add or remove.")
                .quoting(command);
        };
        // The story writes whole names, and cannot mend a tag.
        let from_story = command.origin().is_story();
        let found = turn.party.find(Some(name)).and_then(|place| {
            let is_whole = name_key(turn.party.member(place)?.name()) == name_key(name);
            (is_whole || !from_story).then_some(place).ok_or_else(super::nobody)
        });
        let done = match (change, found) {
            ("add", Ok(place)) => turn.party.member(place).map(|member| member.name().to_owned()),
            ("add", Err(refusal)) if refusal.code == "unknown-character" || from_story => {
                turn.party.admit(turn.book, companions, name)
            }
            (_, Ok(place)) => turn.party.dismiss(place),
            (_, Err(_)) if from_story => Ok(name.to_owned()),
            (_, Err(refusal)) => Err(refusal),
        };
        let tag = |name: &str| {
            Tag::new("party_change")
                .with("character", cut(name, LONGEST_VALUE))
                .with("change", change)
        };
        match done {
            Ok(who) if turn.party.members.len() == size => tag(&who).accepted(),
            Ok(who) => {
                let record = tag(&who).accepted();
                record.shown_as(segment::Kind::Party(PartyChange { who, joined: change == "add" }))
            }
            Err(refusal) => refusal.on(tag(name)),
        }
    });
    answers.map(Answer::from).collect()
}

impl Party {
    /// Someone who has been in the party returns as they left. Anyone else has a blank sheet,
    /// until they are known for a companion.
    fn admit(
        &mut self,
        book: Option<&Rulebook>,
        companions: &[Companion],
        name: &str,
    ) -> Result<String, Refusal> {
        if self.members.len() >= MOST_MEMBERS {
            return Err(Refusal::new(
                "limit",
                format!("A party has at most {MOST_MEMBERS} members."),
            ));
        }
        if is_everyone(name) {
            return Err(Refusal::new("malformed", "Give one person's name."));
        }
        let has_left = self.state.departed.iter().any(|it| name_key(&it.name) == name_key(name));
        let name = if has_left { name } else { joining(companions, name)? };
        let is_them = |departed: &&MemberState| name_key(&departed.name) == name_key(name);
        let member = match self.state.departed.iter().find(is_them) {
            Some(stored) => Member::load(book, stored.clone()),
            None => Member::new(book, &NewMember { name: name.to_owned(), ..NewMember::default() }),
        };
        let member = member.map_err(|fault| Refusal::new("malformed", fault.message))?;
        self.state.departed.retain(|departed| !is_them(&departed));
        let name = member.name().to_owned();
        self.members.push(member);
        Ok(name)
    }

    pub(super) fn dismiss(&mut self, place: usize) -> Result<String, Refusal> {
        let name = self.member(place)?.name().to_owned();
        if place == 0 {
            return Err(Refusal::new("not-allowed", "The player cannot leave the party."));
        }
        let departed = &mut self.state.departed;
        departed.push(self.members.remove(place).store());
        departed.drain(..departed.len().saturating_sub(MOST_MEMBERS));
        Ok(name)
    }
}

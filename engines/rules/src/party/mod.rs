//! The party, and finding a member by name.

mod change;
mod companions;
mod edits;
mod member;
mod merge_patch;
mod shared;
mod views;

use std::collections::BTreeSet;

use loremesh_diagnostics::{Code, Fault};
use loremesh_proto::limits::MOST_MEMBERS;
use loremesh_proto::rules::v1::{MemberState, NewMember, State};
use loremesh_proto::state;
use loremesh_proto::turn::v1::{MarketSize, PartyFacts};
use loremesh_text::{cut, name_key};

pub(crate) use self::change::answer;
pub use self::edits::{absorb, edit_party};
pub(crate) use self::member::Member;
pub(crate) use self::shared::SharedSheet;
pub use self::views::{compare, describe, read_sheet};
use crate::Rulebook;
use crate::refusal::{LONGEST_VALUE, Refusal};

const STATE_FORMAT: u64 = 1;
/// Words that pick nobody out by themselves.
const PARTICLES: [&str; 12] =
    ["the", "and", "von", "van", "der", "den", "del", "des", "dos", "das", "bin", "ibn"];

/// The members of a stored state, as a new game would be given them. What only play brings, such as
/// a switch that is on, is left behind.
pub fn as_new_members(stored: &[u8]) -> Result<Vec<NewMember>, Fault> {
    let State { members, .. } = state::decode(STATE_FORMAT, stored)?;
    let as_new = |MemberState { name, sheet, live, bag, .. }| {
        let [sheet_json, live_json] = [sheet, live].map(|it| String::from_utf8_lossy(&it).into());
        let mut member = NewMember { name, sheet_json, live_json, ..NewMember::default() };
        for stack in bag {
            if stack.equipped || stack.bound {
                member.worn.push(stack.name.clone());
            }
            let count = member.bag.entry(stack.name).or_default();
            *count = count.saturating_add(stack.count);
        }
        member
    };
    Ok(members.into_iter().map(as_new).collect())
}

pub(crate) struct Party {
    /// The player first.
    pub members: Vec<Member>,
    /// The rest of the stored state. Its `members` are empty while they are in use above.
    pub state: State,
}

impl Party {
    pub fn new(book: Option<&Rulebook>, given: &[NewMember]) -> Result<Self, Fault> {
        if given.len() > MOST_MEMBERS {
            return Err(Fault::new(
                Code::Limit,
                format!("a party has at most {MOST_MEMBERS} members"),
            ));
        }
        let alone = [NewMember { name: "Player".into(), ..NewMember::default() }];
        let given = if given.is_empty() { &alone } else { given };
        let members =
            given.iter().map(|member| Member::new(book, member)).collect::<Result<_, _>>()?;
        Ok(Self { members, state: State::default() })
    }

    pub fn load(book: Option<&Rulebook>, stored: &[u8]) -> Result<Self, Fault> {
        let mut state: State = state::decode(STATE_FORMAT, stored)?;
        let members = state
            .members
            .drain(..)
            .map(|member| Member::load(book, member))
            .collect::<Result<_, _>>()?;
        Ok(Self { members, state })
    }

    pub fn store(self) -> Vec<u8> {
        let members = self.members.into_iter().map(Member::store).collect();
        state::encode(STATE_FORMAT, &State { members, ..self.state })
    }

    pub fn facts(&self, book: Option<&Rulebook>) -> PartyFacts {
        let market = book.and_then(|book| book.rules.items.as_ref()?.market.as_ref());
        let sizes = market.into_iter().flat_map(|market| &market.places);
        let fighters = self.members.iter().filter(|member| member.fights());
        let fighters: BTreeSet<_> = fighters.map(|member| name_key(member.name())).collect();
        let has_shade = |member: &Member| {
            member.bag.has_lit_shade(book) && book.is_none_or(|book| !member.is_dead(book))
        };
        PartyFacts {
            names: self.members.iter().map(|member| member.name().to_owned()).collect(),
            size: fighters.len() as u32,
            market_sizes: sizes
                .map(|size| MarketSize { id: size.id.clone(), label: size.label.clone() })
                .collect(),
            lit_shade: self.members.iter().any(has_shade),
            fight: self.fight_facts(),
        }
    }

    /// The place in the party of the member with this name, or of the only one whose name has all
    /// its words. No name is the player, who also wins a name that they share.
    pub fn find(&self, who: Option<&str>) -> Result<usize, Refusal> {
        let Some(who) = who else { return Ok(0) };
        if self.members.first().is_some_and(|player| name_key(player.name()) == name_key(who)) {
            return Ok(0);
        }
        let found = matching(self.members.iter().map(Member::name), who);
        let (code, fault) = match found.as_slice() {
            [only] => return Ok(*only),
            [] => ("unknown-character", "is not in the party"),
            _ => ("ambiguous-character", "fits more than one member"),
        };
        let names: Vec<_> = self.members.iter().map(Member::name).collect();
        Err(Refusal::new(
            code,
            format!("{:?} {fault}. Use one of: {}.", cut(who, LONGEST_VALUE), names.join(", ")),
        ))
    }

    /// Whether `who` has a word of some member's name, and so is no outsider.
    pub fn shares_a_word(&self, who: &str) -> bool {
        let wanted = name_key(who);
        self.members.iter().map(|member| name_key(member.name())).any(|key| {
            key == wanted
                || telling_words(&key).any(|own| wanted.split(' ').any(|word| word == own))
        })
    }

    pub fn member(&self, place: usize) -> Result<&Member, Refusal> {
        self.members.get(place).ok_or_else(nobody)
    }

    pub fn member_mut(&mut self, place: usize) -> Result<&mut Member, Refusal> {
        self.members.get_mut(place).ok_or_else(nobody)
    }
}

/// The places of the names that are `who`, or else of those that have all its words.
pub(crate) fn matching<'n>(names: impl Iterator<Item = &'n str>, who: &str) -> Vec<usize> {
    let (wanted, keys): (_, Vec<_>) = (name_key(who), names.map(name_key).collect());
    let places = |matches: &dyn Fn(&str) -> bool| -> Vec<usize> {
        keys.iter().enumerate().filter(|(_, key)| matches(key)).map(|(place, _)| place).collect()
    };
    let found = places(&|key| key == wanted);
    if found.is_empty() && telling_words(&wanted).next().is_some() {
        return places(&|key| wanted.split(' ').all(|word| key.split(' ').any(|own| own == word)));
    }
    found
}

/// Whether a `who=` means the whole party.
pub(crate) fn is_everyone(who: &str) -> bool {
    ["party", "the party", "everyone"].iter().any(|word| word.eq_ignore_ascii_case(who))
}

fn nobody() -> Refusal {
    Refusal::new("unknown-character", "The party has no such member.")
}

fn telling_words(key: &str) -> impl Iterator<Item = &str> {
    key.split(' ').filter(|word| word.chars().count() >= 3 && !PARTICLES.contains(word))
}

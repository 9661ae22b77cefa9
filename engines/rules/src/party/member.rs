//! One member of the party.

use loremesh_diagnostics::{Code, Fault, Source, describe};
use loremesh_proto::limits::LONGEST_MEMBER_NAME;
use loremesh_proto::rules::v1::{MemberState, NewMember};
use loremesh_text::{length, name_key, one_line};
use serde::de::DeserializeOwned;

use crate::Rulebook;
use crate::items::{Bag, Gear};
use crate::ruleset::damaged;
use crate::sheet::{Live, Reading, Sheet, read_given};

pub(crate) struct Member {
    /// The sheet and the live state here are written only when they change.
    stored: MemberState,
    sheet: Sheet,
    live: Live,
    pub bag: Bag,
}

impl Member {
    pub fn new(book: Option<&Rulebook>, given: &NewMember) -> Result<Self, Fault> {
        let name = one_line(&given.name.replace('"', " "));
        let invalid = |why: String| {
            Fault::new(
                Code::InvalidParty,
                format!("{:?}: {why}", loremesh_text::cut(&name, LONGEST_MEMBER_NAME)),
            )
        };
        if name_key(&name).is_empty() || length(&name) > LONGEST_MEMBER_NAME {
            return Err(invalid(format!(
                "a name needs a letter or a digit, and has at most {LONGEST_MEMBER_NAME} characters"
            )));
        }
        let parse = |json: &str| {
            let source = (!json.trim().is_empty()).then(|| Source::parse(json.as_bytes()));
            source.transpose().map_err(|problem| invalid(describe(&problem)))
        };
        let (sheet, live) = (parse(&given.sheet_json)?, parse(&given.live_json)?);
        let bag = Bag::given(book, given).map_err(invalid)?;
        let stored = MemberState { name: name.clone(), ..MemberState::default() };
        let mut member = Self { stored, sheet: Sheet::default(), live: Live::default(), bag };
        if let Some(book) = book {
            let what = format!("the sheet of {name:?}");
            let ((sheet, live), _) = read_given(book, sheet.as_ref(), live.as_ref())
                .accept(Code::InvalidParty, &what)?;
            member.set_sheet(sheet);
            member.set_live(live);
            let live = member.migrated_live(book);
            live.into_iter().for_each(|live| member.set_live(live));
        } else if sheet.is_some() || live.is_some() {
            return Err(invalid("a game with no ruleset has no sheets".into()));
        }
        Ok(member)
    }

    /// Reads a member, and migrates what was stored for an older layout.
    pub fn load(book: Option<&Rulebook>, mut stored: MemberState) -> Result<Self, Fault> {
        let bag = Bag { stacks: std::mem::take(&mut stored.bag) };
        let mut member =
            Self { sheet: parse(&stored.sheet)?, live: parse(&stored.live)?, bag, stored };
        if let Some(book) = book {
            member.sheet.migrate(&book.rules.sheet);
            if let Some(live) = member.migrated_live(book) {
                member.live = live;
            }
        }
        Ok(member)
    }

    fn migrated_live(&self, book: &Rulebook) -> Option<Live> {
        book.rules.sheet.live_routes(&self.live).next().map(|_| self.read(book).migrated_live())
    }

    pub fn is_dead(&self, book: &Rulebook) -> bool {
        let failures = book.rules.combat.dying.as_ref().map(|dying| &dying.failures);
        failures.is_some_and(|id| self.live.tracks.contains_key(id)) && self.read(book).is_dead()
    }

    pub fn store(self) -> MemberState {
        MemberState { bag: self.bag.stacks, ..self.stored }
    }

    pub fn name(&self) -> &str {
        &self.stored.name
    }

    pub fn fights(&self) -> bool {
        !self.stored.noncombatant
    }

    /// Their person id, if they are a companion.
    pub fn person(&self) -> Option<&str> {
        Some(self.stored.person.as_str()).filter(|person| !person.is_empty())
    }

    pub fn make_companion(&mut self, person: &str, noncombatant: bool) {
        (self.stored.person, self.stored.noncombatant) = (person.to_owned(), noncombatant);
    }

    /// The level of the highest of their builds that a companion has been offered.
    pub fn companion_level(&self) -> u32 {
        self.stored.companion_level
    }

    pub fn set_companion_level(&mut self, level: u32) {
        self.stored.companion_level = level;
    }

    pub fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    /// Works out the member's numbers as they now stand.
    pub fn read<'a>(&'a self, book: &'a Rulebook) -> Reading<'a> {
        let gear = Gear::of(&self.bag, &book.rules);
        Reading::new(book, &book.rules.sheet, &self.sheet.build, &self.live, gear)
    }

    /// Writes the live state too, so that the edit cannot change where a migration moved it.
    pub fn set_sheet(&mut self, sheet: Sheet) {
        let live = std::mem::take(&mut self.live);
        self.set_live(live);
        self.stored.sheet = serde_json::to_vec(&sheet).unwrap_or_default();
        self.sheet = sheet;
    }

    pub fn set_live(&mut self, live: Live) {
        let is_untouched = live == Live::default();
        self.stored.live =
            if is_untouched { Vec::new() } else { serde_json::to_vec(&live).unwrap_or_default() };
        self.live = live;
    }

    /// The rests of the reply just ended stop being fresh, and bar a repeat for one reply more.
    pub fn begin_reply(&mut self) {
        let fresh = self.live.rested.iter().filter(|(_, rested)| rested.fresh);
        self.stored.recent_rests = fresh.map(|(id, _)| id.clone()).collect();
        if !self.stored.recent_rests.is_empty() {
            let mut live = std::mem::take(&mut self.live);
            live.rested.values_mut().for_each(|rested| rested.fresh = false);
            self.set_live(live);
        }
    }

    /// The ids of the rests taken in the previous reply.
    pub fn recent_rests(&self) -> &[String] {
        &self.stored.recent_rests
    }
}

fn parse<T: DeserializeOwned + Default>(json: &[u8]) -> Result<T, Fault> {
    if json.is_empty() { Ok(T::default()) } else { serde_json::from_slice(json).map_err(damaged) }
}

//! The sheet that the whole party shares.

use loremesh_proto::rules::v1::MemberState;

use super::Party;
use crate::Rulebook;
use crate::format::{PartySheet, Scalar};
use crate::items::Gear;
use crate::sheet::{Live, Reading, Sheet, fitted};

pub(crate) struct SharedSheet<'b> {
    pub rules: &'b PartySheet,
    pub sheet: Sheet,
    live: Live,
}

impl<'b> SharedSheet<'b> {
    /// The sheet with its counts of the members brought up to date, if the ruleset has one.
    pub fn of(book: &'b Rulebook, party: &Party) -> Option<Self> {
        let rules = book.rules.party.as_ref()?;
        let stored = party.state.shared.as_ref();
        let sheet = stored.and_then(|stored| serde_json::from_slice(&stored.sheet).ok());
        let mut sheet = sheet.unwrap_or_else(|| Sheet::blank(&rules.layout));
        for rule in &rules.from_members {
            let own = rule.sum.as_ref().and_then(|id| book.rules.sheet.fields.by_id(id));
            let parts = party.members.iter().map(|member| {
                own.map_or(Some(1.0), |own| {
                    own.read(member.sheet().build.fields.get(&own.id)).number()
                })
                .unwrap_or_default()
            });
            let value = rules
                .layout
                .fields
                .by_id(&rule.field)
                .and_then(|field| fitted(&field.kind, parts.sum()));
            sheet.build.fields.insert(rule.field.clone(), value.unwrap_or(Scalar::Number(0.0)));
        }
        let live =
            stored.and_then(|stored| serde_json::from_slice(&stored.live).ok()).unwrap_or_default();
        Some(Self { rules, sheet, live })
    }

    pub fn read<'a>(&'a self, book: &'a Rulebook) -> Reading<'a> {
        Reading::new(book, &self.rules.layout, &self.sheet.build, &self.live, Gear::default())
    }

    pub fn store(party: &mut Party, sheet: &Sheet, live: &Live) {
        let (sheet, live) = (
            serde_json::to_vec(sheet).unwrap_or_default(),
            serde_json::to_vec(live).unwrap_or_default(),
        );
        party.state.shared = Some(MemberState { sheet, live, ..MemberState::default() });
    }
}

//! The party as clients read it.

use loremesh_diagnostics::{Fault, Report};
use loremesh_proto::rules::v1::{
    self as proto, CompareRequest, CompareResponse, DescribeRequest, DescribeResponse,
    MemberUpgrade, ReadSheetRequest, ReadSheetResponse, SheetView,
};

use super::edits::with_sheets;
use super::{Member, Party};
use crate::{Rulebook, items, sheet};

/// Computes the party's sheets and bags.
pub fn describe(
    book: Option<&Rulebook>,
    request: DescribeRequest,
) -> Result<DescribeResponse, Fault> {
    let party = Party::load(book, &request.state)?;
    let labels = book.map(|book| {
        let mut labels = sheet::Labels::of(&book.rules);
        party.members.iter().for_each(|member| labels.add_pools(&member.read(book)));
        labels
    });
    let members = party.members.iter().map(|member| member.view(book)).collect();
    let layout_json =
        book.filter(|_| request.with_layout).map(Rulebook::layout_json).unwrap_or_default();
    Ok(DescribeResponse { members, labels: labels.unwrap_or_default().0, layout_json })
}

/// One member's sheet and live state, migrated.
pub fn read_sheet(
    book: Option<&Rulebook>,
    request: ReadSheetRequest,
) -> Result<ReadSheetResponse, Fault> {
    let party = Party::load(book, &request.state)?;
    let member = party.named(&request.who)?;
    let SheetView { sheet_json, live_json, .. } =
        sheet::view(member.sheet(), &member.read(with_sheets(book)?));
    Ok(ReadSheetResponse { sheet_json, live_json })
}

/// The same party under two versions of a ruleset.
pub fn compare(
    old: Option<&Rulebook>,
    new: Option<&Rulebook>,
    request: CompareRequest,
) -> Result<CompareResponse, Fault> {
    let pairs = members(old, &request.state)?.into_iter().zip(members(new, &request.state)?);
    Ok(CompareResponse {
        members: pairs
            .map(|(before, after)| MemberUpgrade { before: Some(before), after: Some(after) })
            .collect(),
        applied_layers: with_sheets(new)?.applied_layers().to_vec(),
    })
}

fn members(book: Option<&Rulebook>, state: &[u8]) -> Result<Vec<proto::Member>, Fault> {
    Ok(Party::load(book, state)?.members.iter().map(|member| member.view(book)).collect())
}

impl Member {
    pub(super) fn view(&self, book: Option<&Rulebook>) -> proto::Member {
        let report = Report::default();
        if let Some(book) = book {
            self.sheet().note_misfits(&book.rules.sheet, &report.root().key("build"));
        }
        proto::Member {
            name: self.name().to_owned(),
            sheet: book.map(|book| sheet::view(self.sheet(), &self.read(book))),
            bag: items::stacks(book, &self.bag),
            bag_totals: book.map(|book| items::totals(book, self)),
            notes: report.warnings().iter().map(loremesh_diagnostics::describe).collect(),
        }
    }
}

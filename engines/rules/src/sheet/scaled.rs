//! Cells that follow the rest of the sheet, because their catalog entry says so.

use super::{Live, Reading, Row, Sheet, origin};
use crate::catalog::EntryRow;
use crate::format::{Definition, FieldKind, List, Scalar};
use crate::items::Gear;

impl Sheet {
    /// Works out the scaled and summed cells again. `before` is the sheet as it was.
    pub(crate) fn follow_edit(&mut self, before: &Reading) {
        // What is written into a build must not depend on what is worn or suffered just now.
        let (build, live, layout) = (self.build.clone(), Live::default(), before.layout);
        let reading = Reading::new(before.book, layout, &build, &live, Gear::default());
        for list in &layout.lists {
            for row in self.build.lists.get_mut(&list.id).into_iter().flatten() {
                for (id, scaled) in source(&before.book.rules, list, row)
                    .into_iter()
                    .flat_map(|source| &source.scaled)
                {
                    let value = reading.value(&scaled.from);
                    let value = scaled.table.as_ref().map_or(value, |table| table.at(value));
                    row.extend(
                        list.columns
                            .by_id(id)
                            .and_then(|column| fitted(&column.kind, value))
                            .map(|cell| (id.clone(), cell)),
                    );
                }
            }
        }
        self.sum_cells(layout);
    }
}

/// `value` within a number column's range, and rounded down if the column is of integers.
pub(crate) fn fitted(kind: &FieldKind, value: f64) -> Option<Scalar> {
    let FieldKind::Number { min, max, integer } = kind else { return None };
    let value = value.min(*max).max(*min);
    Some(Scalar::Number(if *integer { value.floor() } else { value }))
}

/// The entry's row that `row` was copied from. Of several in one list, it is the one of that name.
fn source<'r>(rules: &'r Definition, list: &List, row: &Row) -> Option<&'r EntryRow> {
    let mut own =
        rules.entry(origin(row)?)?.rows.iter().flatten().filter(|own| own.list == list.id);
    if own.clone().count() == 1 {
        return own.next();
    }
    let name = list.name_column()?;
    own.find(|own| own.values.get(name) == row.get(name))
}

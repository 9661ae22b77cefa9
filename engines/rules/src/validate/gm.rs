//! The `gm` block.

use loremesh_diagnostics::At;

use super::Rules;
use super::lists::NAME;
use crate::format::{Definition, FieldType, Layout, Summary};

const LONGEST_GUIDANCE: usize = 1500;

pub(super) fn check(rules: &Definition, at: &At) {
    let gm = &rules.gm;
    at.key("checkGuidance").text(&gm.check_guidance, LONGEST_GUIDANCE);
    at.may_say("sheetGuidance", &gm.sheet_guidance, LONGEST_GUIDANCE);
    at.may_say("worldGuidance", &gm.world_guidance, LONGEST_GUIDANCE);
    check_summary(&rules.sheet, &gm.sheet_summary, &at.key("sheetSummary"));
}

pub(super) fn check_summary(layout: &Layout, summary: &Summary, at: &At) {
    at.key("fields").count(summary.fields.len(), 0..=24);
    at.all_name("fields", "field", Some(&summary.fields), &layout.fields);
    at.key("derived").count(summary.derived.len(), 0..=24);
    at.all_name("derived", "derived value", Some(&summary.derived), &layout.derived);
    at.key("lists").count(summary.lists.len(), 0..=8);
    for (at, shown) in at.each("lists", &summary.lists) {
        let Some(list) = at.key("list").names("list", &shown.list, &layout.lists) else { continue };
        at.may_be_column("nameColumn", Some(&shown.name_column), list, NAME);
        at.may_be_column("onlyWhen", shown.only_when.as_ref(), list, &[FieldType::Boolean]);
        at.may_name("groupBy", "column", &shown.group_by, &list.columns);
        at.may_list("columns", &shown.columns, 1..=3);
        at.all_name("columns", "column", shown.columns.as_deref(), &list.columns);
    }
}

//! The entries that a game offers, and copying one to a sheet.

use loremesh_diagnostics::{Code, Fault, did_you_mean};
use loremesh_proto::rules::v1::{
    CatalogEntry, CatalogInfo, ListEntriesRequest, ListEntriesResponse,
};
use loremesh_text::cut;
use prost_types::Value;

use super::{Catalog, Entry, FilterValue, Holds};
use crate::Rulebook;
use crate::format::{Either, Scalar};
use crate::refusal::LONGEST_VALUE;
use crate::sheet::{ORIGIN, Sheet};

/// The catalogs, and a run of the entries that the layers leave on offer, in catalog order.
pub fn list_entries(
    book: Option<&Rulebook>,
    request: ListEntriesRequest,
) -> Result<ListEntriesResponse, Fault> {
    let Some(book) = book else { return Ok(ListEntriesResponse::default()) };
    let catalogs = &book.rules.catalogs;
    if !request.catalog.is_empty() && catalogs.by_id(&request.catalog).is_none() {
        return Err(unknown("catalog", &request.catalog, catalogs.ids()));
    }
    let wanted = catalogs
        .iter()
        .filter(|catalog| request.catalog.is_empty() || catalog.id == request.catalog);
    let mut entries =
        wanted.flat_map(|catalog| book.offered(catalog).map(move |entry| (catalog, entry)));
    if !request.after.is_empty() {
        entries.find(|(catalog, entry)| catalog.ref_of(entry) == request.after);
    }
    let entries =
        entries.filter(|(_, entry)| entry.variant_of.is_none()).take(request.limit as usize);
    Ok(ListEntriesResponse {
        catalogs: catalogs.iter().map(info).collect(),
        entries: entries.map(|(catalog, entry)| book.shown(catalog, entry)).collect(),
    })
}

impl Rulebook {
    fn offered<'b>(&'b self, catalog: &'b Catalog) -> impl Iterator<Item = &'b Entry> {
        catalog
            .entries()
            .iter()
            .filter(|entry| !self.narrowing.hidden.contains(&catalog.ref_of(entry)))
    }

    fn shown(&self, catalog: &Catalog, entry: &Entry) -> CatalogEntry {
        let reference = catalog.ref_of(entry);
        let is_variant = |other: &&Entry| {
            other.variant_of.as_ref().is_some_and(|of| *of == entry.id || *of == reference)
        };
        let variants =
            catalog.entries().iter().filter(is_variant).map(|variant| catalog.ref_of(variant));
        CatalogEntry {
            label: entry.label.clone(),
            summary: entry.summary.clone().unwrap_or_default(),
            filters: entry
                .filters
                .iter()
                .map(|(id, value)| (id.clone(), filter_value(value)))
                .collect(),
            variants: variants.filter(|variant| !self.narrowing.hidden.contains(variant)).collect(),
            r#ref: reference,
        }
    }
}

impl Sheet {
    /// Copies an entry's rows here. A later version of the ruleset never rewrites the copies.
    pub(crate) fn pick(&mut self, book: &Rulebook, reference: &str) -> Result<(), Fault> {
        let refused = |why: String| {
            Fault::new(Code::InvalidParty, format!("{reference} cannot be picked: {why}"))
        };
        let entry = book.rules.entry(reference).ok_or_else(|| {
            let refs = book
                .rules
                .catalogs
                .iter()
                .flat_map(|catalog| book.offered(catalog).map(|entry| catalog.ref_of(entry)));
            unknown("catalog entry", reference, refs)
        })?;
        if book.narrowing.hidden.contains(reference) {
            return Err(refused("one of the game's layers hides it".into()));
        }
        for source in
            entry.rows.as_ref().ok_or_else(|| refused("it has no rows for a sheet".into()))?
        {
            let rows = self.build.lists.entry(source.list.clone()).or_default();
            if let Some(list) = book
                .rules
                .sheet
                .lists
                .by_id(&source.list)
                .filter(|list| rows.len() >= list.max_items)
            {
                return Err(refused(format!(
                    "{} holds {} rows at most",
                    list.label, list.max_items
                )));
            }
            let mut row = source.values.clone();
            row.insert(ORIGIN.into(), Scalar::Text(reference.into()));
            row.extend(
                source.stands_for.clone().map(|stands_for| ("_standsFor".into(), stands_for)),
            );
            rows.push(row);
        }
        Ok(())
    }
}

fn unknown(what: &str, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Fault {
    let hint = did_you_mean(name, known);
    Fault::new(
        Code::InvalidArgument,
        format!("there is no {what} {:?}{hint}", cut(name, LONGEST_VALUE)),
    )
}

fn info(catalog: &Catalog) -> CatalogInfo {
    let holds = match catalog.holds {
        Holds::Rows => "rows",
        Holds::Creatures => "creatures",
        Holds::Items => "items",
    };
    let filters =
        catalog.filters.iter().map(|filter| (filter.id.clone(), filter.label.clone())).collect();
    CatalogInfo {
        id: catalog.id.clone(),
        label: catalog.label.clone(),
        holds: holds.into(),
        filters,
    }
}

fn filter_value(value: &FilterValue) -> Value {
    match value {
        Either::Short(Scalar::Number(number)) => (*number).into(),
        Either::Short(Scalar::Text(word)) => word.as_str().into(),
        Either::Short(Scalar::Flag(ticked)) => (*ticked).into(),
        Either::Long(words) => {
            words.iter().map(|word| word.as_str().into()).collect::<Vec<Value>>().into()
        }
    }
}

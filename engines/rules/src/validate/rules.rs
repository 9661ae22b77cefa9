//! The small checks that every block of a ruleset uses.

use std::fmt::Display;
use std::ops::RangeInclusive;

use loremesh_diagnostics::{At, Source};
use loremesh_text::cut;
use serde_json::Value;

use crate::catalog::Holds;
use crate::format::{Definition, DiceSet, Field, FieldType, Keyed, List, Named, Span};

const MOST_MEMBERS: usize = 2000;

/// `^[a-z][a-z0-9_]*$`, at most 40 long.
pub(crate) fn is_id(text: &str) -> bool {
    text.len() <= 40
        && text.starts_with(|first: char| first.is_ascii_lowercase())
        && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

/// Lower-case words joined by single hyphens.
pub(crate) fn is_slug(text: &str) -> bool {
    let is_word = |word: &str| {
        !word.is_empty() && word.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
    };
    text.split('-').all(is_word)
}

/// `<catalog>/<entry>`.
pub(crate) fn is_ref(text: &str) -> bool {
    text.split_once('/').is_some_and(|(catalog, id)| is_id(catalog) && is_slug(id))
}

/// `fenlight` for `local/fenlight` too.
pub(crate) fn bare_id(ruleset: &str) -> &str {
    ruleset.split_once('/').map_or(ruleset, |(_, id)| id)
}

/// Checks that read as the format's own rules do.
pub(crate) trait Rules {
    fn refuse(&self, message: impl AsRef<str>);
    fn require(&self, holds: bool, otherwise: impl AsRef<str>);
    fn id(&self, id: &str);
    /// The `id` and `label` of the entry here.
    fn named(&self, entry: &impl Named);
    /// The list under `key`: its length, and each entry's id and label.
    fn declares<T: Named>(&self, key: &str, list: &[T], length: RangeInclusive<usize>);
    /// The prompt-safe text under `key`, if there is one.
    fn may_say(&self, key: &str, text: &Option<String>, longest: usize);
    /// The length of the list under `key`, if there is one.
    fn may_list<T>(&self, key: &str, list: &Option<Vec<T>>, length: RangeInclusive<usize>);
    /// The number under `key`, if there is one.
    fn may_be<N: PartialOrd + Display>(
        &self,
        key: &str,
        number: Option<N>,
        range: RangeInclusive<N>,
    );
    /// The `min` and `max` here.
    fn span(&self, span: Span, bounds: Span);
    /// The `count` and `sides` here.
    fn dice(&self, dice: DiceSet);
    /// Refuses each entry under `key` whose id is also that of a `what` among `others`.
    fn apart<T: Named, U: Named>(&self, key: &str, list: &[T], what: &str, others: &Keyed<U>);
    /// The column of `list` that is named under `key`, if one is.
    fn may_be_column(&self, key: &str, id: Option<&String>, list: &List, types: &[FieldType]);
    /// The `what` whose id stands here.
    fn names<'k, T: Named>(&self, what: &str, id: &str, among: &'k Keyed<T>) -> Option<&'k T>;
    fn may_name<T: Named>(&self, key: &str, what: &str, id: &Option<String>, among: &Keyed<T>);
    fn all_name<T: Named>(&self, key: &str, what: &str, ids: Option<&[String]>, among: &Keyed<T>);
    /// The field or column whose id stands here, if it has one of `types`.
    fn typed<'k>(
        &self,
        what: &str,
        id: &str,
        among: &'k Keyed<Field>,
        types: &[FieldType],
    ) -> Option<&'k Field>;
}

impl Rules for At<'_> {
    fn may_be<N: PartialOrd + Display>(
        &self,
        key: &str,
        number: Option<N>,
        range: RangeInclusive<N>,
    ) {
        if let Some(number) = number {
            self.key(key).within(number, range);
        }
    }

    fn span(&self, span: Span, bounds: Span) {
        self.key("min").within(span.min, bounds.min..=bounds.max);
        self.key("max").within(span.max, bounds.min..=bounds.max);
        self.key("min").require(span.min <= span.max, "is above \"max\"");
    }

    fn dice(&self, dice: DiceSet) {
        self.key("count").within(dice.count, 1..=10);
        self.key("sides").within(dice.sides, 2..=1000);
    }

    fn apart<T: Named, U: Named>(&self, key: &str, list: &[T], what: &str, others: &Keyed<U>) {
        for (at, entry) in
            self.each(key, list).filter(|(_, entry)| others.by_id(entry.id()).is_some())
        {
            at.key("id")
                .error("repeated", format!("{:?} is already the id of a {what}", entry.id()));
        }
    }

    fn may_be_column(&self, key: &str, id: Option<&String>, list: &List, types: &[FieldType]) {
        if let Some(id) = id {
            self.key(key).typed("column", id, &list.columns, types);
        }
    }

    fn refuse(&self, message: impl AsRef<str>) {
        self.error("invalid", message);
    }

    fn require(&self, holds: bool, otherwise: impl AsRef<str>) {
        if !holds {
            self.refuse(otherwise);
        }
    }

    fn id(&self, id: &str) {
        if !is_id(id) {
            let rule = "a lower-case letter, then letters, digits or _, and 40 in all at most";
            self.error("bad-id", format!("{:?} is not an id: {rule}", cut(id, 60)));
        }
    }

    fn named(&self, entry: &impl Named) {
        self.key("id").id(entry.id());
        self.key("label").text(entry.label(), 80);
    }

    fn declares<T: Named>(&self, key: &str, list: &[T], length: RangeInclusive<usize>) {
        self.key(key).count(list.len(), length);
        self.unique(key, list, Named::id);
        self.each(key, list).for_each(|(at, entry)| at.named(entry));
    }

    fn may_say(&self, key: &str, text: &Option<String>, longest: usize) {
        if let Some(text) = text {
            self.key(key).text(text, longest);
        }
    }

    fn may_list<T>(&self, key: &str, list: &Option<Vec<T>>, length: RangeInclusive<usize>) {
        if let Some(list) = list {
            self.key(key).count(list.len(), length);
        }
    }

    fn names<'k, T: Named>(&self, what: &str, id: &str, among: &'k Keyed<T>) -> Option<&'k T> {
        among.by_id(id).or_else(|| {
            self.unknown(what, id, among.ids());
            None
        })
    }

    fn may_name<T: Named>(&self, key: &str, what: &str, id: &Option<String>, among: &Keyed<T>) {
        if let Some(id) = id {
            self.key(key).names(what, id, among);
        }
    }

    fn all_name<T: Named>(&self, key: &str, what: &str, ids: Option<&[String]>, among: &Keyed<T>) {
        for (at, id) in self.each(key, ids.unwrap_or_default()) {
            at.names(what, id, among);
        }
    }

    fn typed<'k>(
        &self,
        what: &str,
        id: &str,
        among: &'k Keyed<Field>,
        types: &[FieldType],
    ) -> Option<&'k Field> {
        let field = self.names(what, id, among)?;
        if types.contains(&field.field_type()) {
            return Some(field);
        }
        let wanted: Vec<_> = types.iter().map(|wanted| wanted.name()).collect();
        let (wanted, found) = (wanted.join(" or "), field.field_type().name());
        self.error(
            "wrong-type",
            format!("needs a {what} of type {wanted}, and {id:?} is of type {found}"),
        );
        None
    }
}

/// Checks a `<catalog>/<entry>` ref. A catalog in a file of its own is shipped apart from the
/// ruleset, so a ref that it does not answer is only a warning while that file is missing.
pub(crate) fn entry_ref(rules: &Definition, reference: &str, holds: Holds, at: &At) {
    let Some((catalog, id)) = reference.split_once('/') else {
        return at.refuse(format!("{:?} is not of the form catalog/entry", cut(reference, 120)));
    };
    let Some(catalog) = at.names("catalog", catalog, &rules.catalogs) else { return };
    if catalog.holds != holds {
        at.refuse(format!("the catalog {:?} holds another kind of entry", catalog.id));
    } else if rules.entry(reference).is_some() {
    } else if catalog.is_incomplete() {
        let message = format!("{:?} is in a catalog that is missing", cut(reference, 120));
        at.warn("missing-asset", message);
    } else {
        at.unknown("entry", id, catalog.entries().iter().map(|entry| &entry.id));
    }
}

/// Refuses a file that is too large, or that has too long a list or object anywhere.
pub(crate) fn check_size(source: &Source, most_bytes: usize, root: &At) -> Option<()> {
    // Indentation, comments and UTF-16 are how a file was saved, and do not count.
    if source.file_bytes() > most_bytes && source.canonical().len() > most_bytes {
        root.error("limit", format!("the file is over the limit of {} KiB", most_bytes / 1024));
        return None;
    }
    let Some(path) = crowded(source.value()) else { return Some(()) };
    let at = path.iter().rev().fold(root.clone(), |at, step| at.key(step));
    at.error("limit", format!("has more members than the limit of {MOST_MEMBERS}"));
    None
}

/// The path to a list or object with too many members, innermost step first.
fn crowded(value: &Value) -> Option<Vec<String>> {
    let (step, mut path) = match value {
        Value::Array(items) if items.len() > MOST_MEMBERS => return Some(Vec::new()),
        Value::Object(members) if members.len() > MOST_MEMBERS => return Some(Vec::new()),
        Value::Array(items) => items
            .iter()
            .zip(0..)
            .find_map(|(item, n)| crowded(item).map(|path| (n.to_string(), path)))?,
        Value::Object(members) => members
            .iter()
            .find_map(|(key, member)| crowded(member).map(|path| (key.clone(), path)))?,
        _ => return None,
    };
    path.push(step);
    Some(path)
}

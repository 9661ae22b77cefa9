//! Names as a narrator bends them: in another order, plural, or with brackets or adjectives.

use std::collections::BTreeMap;

use loremesh_text::name_key;

const MOST_ADJECTIVES: usize = 3;
/// What follows one of these is not the thing named: a "map of the keep" is no keep. `s` is what
/// is left of a possessive.
const JOINTS: [&str; 10] = ["of", "for", "with", "from", "to", "in", "on", "and", "or", "s"];

/// From a key to the one thing that has it, or to `None` once two do.
#[derive(Debug, Default)]
struct Unique(BTreeMap<String, Option<usize>>);

impl Unique {
    fn insert(&mut self, key: String, place: usize) {
        let owner = self.0.entry(key).or_insert(Some(place));
        *owner = owner.filter(|owner| *owner == place);
    }
}

/// Finds numbered things by names that are nearly theirs, when only one fits.
#[derive(Debug, Default)]
pub(super) struct Loose {
    whole: Unique,
    unbracketed: Unique,
    last_word: Unique,
}

impl Loose {
    pub fn insert(&mut self, name: &str, place: usize) {
        let bare = words(unbracketed(name));
        let head = words(name.split(['(', ',']).next().unwrap_or_default());
        self.whole.insert(key(&words(name)), place);
        self.unbracketed.insert(key(&bare), place);
        if let Some(last) = head.into_iter().take_while(|word| !is_joint(word)).last() {
            self.last_word.insert(key(&[last]), place);
        }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let (all, bare) = (words(name), words(unbracketed(name)));
        // What stands before a comma is another thing, and "not" is no adjective.
        let most = if name.contains(',') { 0 } else { MOST_ADJECTIVES };
        let adjectives =
            bare.iter().take(most).take_while(|word| !is_joint(word) && *word != "not");
        let tails = (0..=adjectives.count()).filter_map(|dropped| bare.get(dropped..));
        let mut forms = [all.as_slice()].into_iter().chain(tails).filter(|form| !form.is_empty());
        forms.find_map(|form| {
            let key = key(form);
            self.whole.0.get(&key).or_else(|| self.unbracketed.0.get(&key)).copied()
        })?
    }

    /// The one thing whose name is this word after adjectives of its own.
    pub fn ending_in(&self, word: &str) -> Option<usize> {
        *self.last_word.0.get(&key(&words(word)))?
    }
}

fn is_joint(word: &str) -> bool {
    JOINTS.contains(&word)
}

fn unbracketed(name: &str) -> &str {
    name.split_once('(').map_or(name, |(before, _)| before)
}

fn words(name: &str) -> Vec<String> {
    name_key(name).split_whitespace().map(str::to_owned).collect()
}

/// The same for any order of the words, and for their plurals.
fn key(words: &[String]) -> String {
    // Without the e after a hiss, "torches" meets "torch" and "axes" still meets "axe".
    let stem = |word: &String| {
        let word = singular(word);
        let hissing = ["che", "she", "xe", "sse"].iter().any(|end| word.ends_with(end));
        if hissing { singular(word.trim_end_matches('e')) } else { word }
    };
    let mut stems: Vec<_> = words.iter().map(stem).collect();
    stems.sort_unstable();
    stems.join(" ")
}

/// A lower-case word with a final `ies` as `y`, or without a final `s`.
pub(super) fn singular(word: &str) -> String {
    match word.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None => word.strip_suffix('s').unwrap_or(word).to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_adjectives_are_dropped() {
        let mut names = Loose::default();
        names.insert("Pin", 7);
        assert_eq!(
            ["Small brass pins", "Cloak, Pin", "Not a Pin"].map(|name| names.find(name)),
            [Some(7), None, None]
        );
    }
}

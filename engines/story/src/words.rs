//! Finds names and keys in a text as whole words, all in one pass.

use std::collections::BTreeMap;

use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::contiguous::NFA;
use aho_corasick::{Anchored, BuildError, PatternID};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// No real letter carries more, and the bound keeps the search linear.
const MOST_MARKS: usize = 8;

/// A phrase's number among those looked for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Phrase(usize);

/// Collects the phrases to look for. Those that compare equal share a number.
#[derive(Default)]
pub(crate) struct PhraseList(BTreeMap<String, usize>);

impl PhraseList {
    /// Nothing matches a blank phrase, nor one that starts with half a letter.
    pub fn add(&mut self, phrase: &str) -> Phrase {
        let (phrase, next) = (comparable(phrase.trim()), self.0.len());
        if phrase.chars().next().is_none_or(is_combining_mark) {
            return Phrase(usize::MAX);
        }
        Phrase(*self.0.entry(phrase).or_insert(next))
    }

    pub fn build(self) -> Result<Matcher, BuildError> {
        let mut phrases: Vec<_> = self.0.into_iter().collect();
        phrases.sort_by_key(|(_, number)| *number);
        let phrases = phrases.into_iter().map(|(phrase, _)| phrase);
        NFA::builder().prefilter(false).build(phrases).map(Matcher)
    }
}

#[derive(Debug)]
pub(crate) struct Matcher(NFA);

impl Matcher {
    /// The phrases that stand in any of `texts`. None runs from one text into the next.
    pub fn search<'t>(&self, texts: impl IntoIterator<Item = &'t str>) -> Found {
        let mut found = vec![false; self.0.patterns_len()];
        if !found.is_empty() {
            texts.into_iter().for_each(|text| self.scan(&comparable(text), &mut found));
        }
        Found(found)
    }

    /// Many phrases may end at one byte, each a tail of the longest. Whether a tail starts a word
    /// is decided inside that longest one, so the tails are looked at once, however often it
    /// recurs, and the work for a byte does not grow with the phrases.
    fn scan(&self, text: &str, found: &mut [bool]) {
        let automaton = &self.0;
        let Ok(mut state) = automaton.start_state(Anchored::No) else { return };
        let mut longest_of = BTreeMap::new();
        for (byte, end) in text.bytes().zip(1..) {
            state = automaton.next_state(Anchored::No, state, byte);
            if !automaton.is_match(state) || !sides(text, end).is_some_and(ends_word) {
                continue;
            }
            let mut judge = |phrase: &PatternID| {
                if let Some(seen @ false) = found.get_mut(phrase.as_usize()) {
                    let start = end - automaton.pattern_len(*phrase);
                    *seen = sides(text, start).is_some_and(starts_word);
                }
            };
            let longest = longest_of.entry(state).or_insert_with(|| {
                let all =
                    (0..automaton.match_len(state)).map(|n| automaton.match_pattern(state, n));
                all.inspect(&mut judge).max_by_key(|phrase| automaton.pattern_len(*phrase))
            });
            longest.iter().for_each(judge);
        }
    }
}

/// The phrases that a search found.
pub(crate) struct Found(Vec<bool>);

impl Found {
    pub fn has(&self, phrase: Phrase) -> bool {
        self.0.get(phrase.0) == Some(&true)
    }
}

/// `text` in lower case and in NFC.
fn comparable(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut rest = text;
    // Prose is mostly ASCII, which is copied in runs. A run's last letter goes the slow way with
    // what follows it, as it may be the base of an accent.
    while let Some(foreign) = rest.bytes().position(|byte| !byte.is_ascii()) {
        let (ascii, tail) = rest.split_at(foreign.saturating_sub(1));
        let mut others = tail.bytes().enumerate().skip(1);
        let end = others.find(|(_, byte)| byte.is_ascii()).map_or(tail.len(), |(end, _)| end);
        let (other, tail) = tail.split_at(end);
        plain.push_str(ascii);
        let lower = other.chars().flat_map(char::to_lowercase);
        plain.extend(lower.map(|letter| if letter == 'ς' { 'σ' } else { letter }).nfc());
        rest = tail;
    }
    plain.push_str(rest);
    plain.make_ascii_lowercase();
    plain
}

/// The letter before the byte `at`, and the character after it.
fn sides(text: &str, at: usize) -> Option<(Option<char>, Option<char>)> {
    let (before, after) = text.split_at_checked(at)?;
    Some((last_base(before), after.chars().next()))
}

fn starts_word((before, first): (Option<char>, Option<char>)) -> bool {
    !joined(before, first)
}

fn ends_word((last, after): (Option<char>, Option<char>)) -> bool {
    !after.is_some_and(is_combining_mark) && !joined(after, last)
}

/// The last character, or the one that it is a mark upon.
fn last_base(text: &str) -> Option<char> {
    text.chars().rev().take(MOST_MARKS).find(|character| !is_combining_mark(*character))
}

/// Whether a phrase's `edge` and its `neighbour` are parts of one word.
fn joined(neighbour: Option<char>, edge: Option<char>) -> bool {
    neighbour.is_some_and(|neighbour| neighbour.is_alphanumeric() && !is_unspaced(neighbour))
        && !edge.is_some_and(is_unspaced)
}

/// Whether a character is of a script that puts no space after a word.
fn is_unspaced(character: char) -> bool {
    matches!(character,
        // Thai
        '\u{e00}'..='\u{e7f}'
        // Hangul
        | '\u{1100}'..='\u{11ff}' | '\u{3130}'..='\u{318f}' | '\u{a960}'..='\u{a97f}'
        | '\u{ac00}'..='\u{d7ff}' | '\u{ffa0}'..='\u{ffdc}'
        // Kana
        | '\u{3040}'..='\u{30ff}' | '\u{31f0}'..='\u{31ff}' | '\u{ff66}'..='\u{ff9f}'
        | '\u{1aff0}'..='\u{1b16f}'
        // Han
        | '\u{3005}'..='\u{3007}' | '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}'
        | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}'
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn finds(phrase: &str, text: &str) -> bool {
        let mut phrases = PhraseList::default();
        let phrase = phrases.add(phrase);
        phrases.build().unwrap().search([text]).has(phrase)
    }

    #[test]
    fn a_phrase_matches_whole_and_in_any_case() {
        assert!(finds("Mara Venn", "It is MARA VENN's boat."));
        assert!(finds("Ольга", "— ОЛЬГА!"));
        assert!(finds("Νίκος", "ΝΊΚΟΣ"));
        assert!(finds("ox", "A box, and an ox."));
        for text in ["Mara waves.", "Mara Venns", "Tamara Venn", "Mara Venn2"] {
            assert!(!finds("Mara Venn", text), "{text}");
        }
        assert!(!finds("Иван", "дом Ивана"));
    }

    #[test]
    fn scripts_without_spaces_match_inside_their_text() {
        assert!(finds("蓮", "彼は蓮を見た"));
        assert!(finds("민수", "민수는 갔다"));
        assert!(finds("สมชาย", "นี่สมชายมา"));
        assert!(finds("Mara", "そのMaraに会う"));
    }

    #[test]
    fn a_combining_mark_belongs_to_its_word() {
        assert!(!finds("राम", "रामू आया"));
        assert!(!finds("राम", "सीताराम"));
        assert!(finds("राम", "सीता राम"));
        assert!(finds("Mara", "❤\u{fe0f}Mara"));
    }

    #[test]
    fn composed_and_decomposed_letters_are_equal() {
        assert!(finds("Zoë", "Ask Zoe\u{308}."));
        assert!(finds("Zoe\u{308}", "Ask ZOË."));
        assert!(!finds("Zoe", "Ask Zoe\u{308}."));
    }

    #[test]
    fn overlapping_phrases_are_all_found_and_none_spans_two_texts() {
        let mut list = PhraseList::default();
        let phrases = ["old mill", "mill", "MILL", "mill race"].map(|p| list.add(p));
        let found = list.build().unwrap().search(["the old mill ", "race"]);
        assert_eq!(phrases.map(|phrase| found.has(phrase)), [true, true, true, false]);
    }

    proptest! {
        #![proptest_config(crate::tests::seeded(256))]

        #[test]
        fn nested_phrases_are_found_just_where_a_plain_search_finds_them(
            phrases in prop::collection::vec("[ab葵]([ab 葵\u{93e}]{0,3}[ab葵])?", 1..12),
            text in "[ab 葵\u{93e}]{0,40}",
        ) {
            let mut list = PhraseList::default();
            let numbers: Vec<_> = phrases.iter().map(|phrase| list.add(phrase)).collect();
            let found = list.build().unwrap().search([text.as_str()]);
            for (phrase, number) in phrases.iter().zip(numbers) {
                let stands = text.char_indices().any(|(start, _)| {
                    text.split_at(start).1.starts_with(phrase)
                        && sides(&text, start).is_some_and(starts_word)
                        && sides(&text, start + phrase.len()).is_some_and(ends_word)
                });
                prop_assert_eq!(found.has(number), stands, "{}", phrase);
            }
        }

        #[test]
        fn copying_ascii_in_runs_changes_nothing(text in "[aE İé葵K\u{301}\u{338}<\u{1100}\u{1161}]{0,12}") {
            prop_assert_eq!(comparable(&text), text.to_lowercase().nfc().collect::<String>());
        }
    }
}

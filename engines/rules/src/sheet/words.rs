//! Finding a word or a phrase in a text, as migrations and `wordsTable` do.

/// A text prepared for searching.
pub(super) struct Words(String);

impl Words {
    pub fn of(text: &str) -> Self {
        Self(text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" "))
    }

    /// Whether `phrase` occurs, in any case, with no letter directly before or after it.
    pub fn contain(&self, phrase: &str) -> bool {
        let (Self(text), Self(phrase)) = (self, Self::of(phrase));
        let mut after_letter = false;
        !phrase.is_empty()
            && text.char_indices().any(|(start, character)| {
                let starts_word = !std::mem::replace(&mut after_letter, is_letter(character));
                let rest = text
                    .get(start..)
                    .filter(|_| starts_word)
                    .and_then(|rest| rest.strip_prefix(&phrase));
                rest.is_some_and(|rest| !rest.starts_with(is_letter))
            })
    }
}

/// Unicode's letters. `is_alphabetic` alone would take Roman numerals and vowel signs too.
fn is_letter(character: char) -> bool {
    character.is_alphabetic()
        && !character.is_numeric()
        && !unicode_normalization::char::is_combining_mark(character)
}

#[cfg(test)]
mod tests {
    use super::Words;

    #[test]
    fn only_a_letter_joins_a_word_to_its_neighbour() {
        let found = |text, phrase| Words::of(text).contain(phrase);
        assert!(found("Journeyman SMITH2 (retired)", "smith"));
        assert!(found("tinsmith, smith", "smith"));
        assert!(found("battle \t master", "Battle Master"));
        assert!(!found("Tinsmith", "smith") && !found("smithé", "smith") && !found("smith", " "));
    }
}

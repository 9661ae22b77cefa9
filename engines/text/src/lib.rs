//! Text rules shared by the engines.
//!
//! The authored formats come from a JavaScript program, so lengths count UTF-16 units and numbers
//! are written as JavaScript writes them.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The length of `text` in UTF-16 units.
pub fn length(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

/// The longest start of `text` that is at most `max` UTF-16 units long.
pub fn cut(text: &str, max: usize) -> &str {
    let mut units = 0;
    let end = text.char_indices().find(|(_, character)| {
        units += character.len_utf16();
        units > max
    });
    end.and_then(|(end, _)| text.get(..end)).unwrap_or(text)
}

/// Whether a character is a line break or an ASCII control character.
pub fn is_control(character: char) -> bool {
    character.is_ascii_control() || matches!(character, '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// What in `text` could break out of a prompt line, or pass for a tag or a macro.
pub fn prompt_hazard(text: &str) -> Option<&'static str> {
    if text.contains(is_control) {
        Some("a line break or a control character")
    } else if text.contains(['[', ']']) {
        Some("a square bracket")
    } else if text.contains("{{") || text.contains("}}") {
        Some("a double curly bracket")
    } else {
        None
    }
}

/// `text` on one line with no square brackets, so that it is safe in a prompt.
pub fn one_line(text: &str) -> String {
    joined_words(text, |character| is_control(character) || matches!(character, ' ' | '[' | ']'))
}

/// `text` trimmed and in lower case, for comparing names with case ignored.
pub fn fold(text: &str) -> String {
    text.trim().to_lowercase().nfc().collect()
}

/// A character's name without accents, case or punctuation.
pub fn name_key(name: &str) -> String {
    let is_accent = |character: &char| ('\u{300}'..='\u{36f}').contains(character);
    let plain: String = name.nfkd().filter(|character| !is_accent(character)).collect();
    joined_words(&plain.to_lowercase(), |character| {
        !character.is_alphanumeric() && !is_combining_mark(character)
    })
}

/// A number in its shortest form: `2`, `0.5`, `1e+308`.
pub fn number(value: f64) -> String {
    ryu_js::Buffer::new().format(value).to_owned()
}

/// As [`number`], onto the end of `text`.
pub fn push_number(text: &mut String, value: f64) {
    // Most numbers in play are small and whole, and for those the general way is slow.
    let whole = value as u16;
    if f64::from(whole) == value {
        push_digits(text, whole);
    } else {
        text.push_str(ryu_js::Buffer::new().format(value));
    }
}

fn push_digits(text: &mut String, whole: u16) {
    if whole >= 10 {
        push_digits(text, whole / 10);
    }
    text.push(char::from(b'0' + (whole % 10) as u8));
}

fn joined_words(text: &str, is_gap: impl Fn(char) -> bool) -> String {
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_count_utf16_units_and_a_cut_never_splits_a_character() {
        assert_eq!(length("a🎲é"), 4);
        assert_eq!(cut("a🎲é", 2), "a");
        assert_eq!(cut("a🎲é", 3), "a🎲");
        assert_eq!(cut("abc", 9), "abc");
    }

    #[test]
    fn a_name_key_drops_accents_but_keeps_the_marks_of_other_scripts() {
        assert_eq!(name_key("  Zoë  O'Neil-Ash "), "zoe o neil ash");
        assert_eq!(name_key("मीरा"), "मीरा");
    }

    #[test]
    fn text_that_could_pass_for_a_tag_is_a_hazard() {
        assert_eq!(prompt_hazard("plain {words}"), None);
        assert!(["a\nb", "[a", "{{user", "a\u{2028}"].iter().all(|t| prompt_hazard(t).is_some()));
        assert_eq!(one_line(" a\r\n[b:  c] "), "a b: c");
    }

    #[test]
    fn numbers_are_written_as_javascript_writes_them() {
        assert_eq!([2.0, 0.5, 1e308, -0.0].map(number), ["2", "0.5", "1e+308", "0"]);
        for value in [-0.0, -1.0, 0.5, 9.0, 10.0, 1005.0, 65_535.0, 65_536.0] {
            let mut text = String::new();
            push_number(&mut text, value);
            assert_eq!(text, number(value));
        }
    }
}

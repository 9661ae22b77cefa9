//! Names what a person did to make a file that is not JSON.

use crate::Problem;
use crate::locate::position_after;
use crate::source::unreadable;

const CURLY_QUOTES: [char; 7] = ['“', '”', '„', '‘', '’', '«', '»'];
const CURLY: &str = "a curly quote stands where JSON needs a straight one";
const FENCE: &str = "```";

/// The parser's `error`, in an author's words and at the place to mend.
pub(crate) fn explain(text: &str, error: &serde_json::Error) -> Problem {
    let earlier_lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = (earlier_lines.map(str::len).sum::<usize>() + error.column()).saturating_sub(1);
    let offset = text.floor_char_boundary(offset);
    let said = error.to_string();
    let said = said.split(" at line ").next().unwrap_or_default();
    let (offset, cause) = match error.is_eof() {
        true if text.trim().is_empty() => (0, "the file is empty".to_owned()),
        true => (offset, "the file ends too soon; it may have been cut off".to_owned()),
        false => match earlier_slip(text, offset, said) {
            Some((offset, cause)) => (offset, cause.to_owned()),
            None => (offset, slip_at(text, offset, said)),
        },
    };
    let position = position_after(text.get(..offset).unwrap_or_default());
    unreadable("syntax", position, format!("not valid JSON: {cause}"))
}

/// A slip that the parser trips over somewhere else, and its offset.
fn earlier_slip(text: &str, offset: usize, said: &str) -> Option<(usize, &'static str)> {
    let (before, rest) = text.split_at(offset);
    if rest.starts_with([']', '}'])
        && let Some(before_comma) = before.trim_end().strip_suffix(',')
    {
        return Some((before_comma.len(), "a trailing comma, which JSON does not allow"));
    }
    // A chat puts words of its own before the fence.
    let has_begun = before.trim_start().starts_with(['{', '[']);
    if let Some(fence) = text.find(FENCE).filter(|fence| !has_begun || *fence == offset) {
        return Some((fence, "a Markdown code fence is round it; keep only what is inside"));
    }
    // A text that a curly quote was meant to close runs on to the next straight one.
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    let line = before.get(line_start..)?;
    let last_text = line.trim_end().trim_end_matches('"').rsplit('"').next()?;
    let closes = |(at, quote): &(usize, &str)| {
        let after = last_text.get(at + quote.len()..).unwrap_or_default().trim_start();
        after.is_empty() || after.starts_with([':', ',', '}', ']'])
    };
    let has_run_on = said.starts_with("control character")
        || (said.starts_with("expected `") && line.ends_with('"'));
    let (at, _) = last_text.match_indices(['”', '“']).find(closes).filter(|_| has_run_on)?;
    Some((last_text.as_ptr().addr() - text.as_ptr().addr() + at, CURLY))
}

fn slip_at(text: &str, offset: usize, said: &str) -> String {
    let (before, rest) = text.split_at(offset);
    let word = rest.split(|it: char| !it.is_alphanumeric()).next().unwrap_or_default();
    let next = rest.chars().next().unwrap_or_default();
    let wants_comma = said.starts_with("expected `,`");
    let cause = match next {
        _ if text.starts_with("{\\rtf") => "this is rich text; save it as plain text",
        _ if said.starts_with("control character") => {
            "a text lacks its closing quote, or holds a raw line break or tab"
        }
        _ if said == "invalid escape" => "a backslash in a text must be doubled",
        _ if said.contains("escape") || said.contains("surrogate") => said,
        '/' | '#' => "JSON has no comments; use a \"$comment\" key",
        _ if CURLY_QUOTES.contains(&next) => CURLY,
        '\'' => "JSON needs double quotes, not single ones",
        '\u{a0}' | '\u{202f}' => "a no-break space stands where JSON needs a plain one",
        '−' | '–' | '—' => "a dash stands where JSON needs a plain minus sign",
        '，' | '：' => "a full-width comma or colon stands where JSON needs a plain one",
        '<' if rest.starts_with("<<<<<<<") => "it holds the marks of a merge conflict",
        '<' if before.trim().is_empty() => "this looks like HTML or XML",
        _ if is_invisible(next) => {
            return format!("it holds the invisible character U+{:04X}", u32::from(next));
        }
        _ if said == "trailing characters" => "more follows the end of the JSON",
        _ if ["True", "False", "TRUE", "FALSE", "None", "NULL"].contains(&word) => {
            "write true, false and null, in lower case"
        }
        _ if ["NaN", "Infinity"].contains(&word) => "a number must be finite",
        _ if said == "invalid number" || (said == "expected value" && ".+".contains(next)) => {
            "write a number as 7, -7 or 0.5: no + or extra 0 before it, and a digit on each side of a point"
        }
        '0'..='9' if said == "key must be a string" && before.ends_with(',') => {
            "write a number with no comma in it, and a key in double quotes"
        }
        _ if said == "key must be a string" && !word.is_empty() => "a key needs double quotes",
        '"' | '{' | '[' if wants_comma => "a comma is missing before this",
        _ if wants_comma && !word.is_empty() && before.ends_with('"') => {
            "a quote inside a text needs a backslash before it"
        }
        _ => said,
    };
    cause.to_owned()
}

fn is_invisible(character: char) -> bool {
    let is_blank = character.is_control() || character.is_whitespace();
    (is_blank && !matches!(character, ' ' | '\t' | '\r' | '\n'))
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

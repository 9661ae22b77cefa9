//! The ways in which people and their tools save a JSON file.

use serde_json::{Value, json};

pub struct Saved {
    pub way: &'static str,
    pub bytes: Vec<u8>,
    /// Words for the cause and its line, which a reader must give if it does not take the file.
    pub slip: Option<(&'static str, usize)>,
}

pub fn utf16(text: &str) -> Vec<u8> {
    notepad(text).encode_utf16().flat_map(u16::to_le_bytes).collect()
}

pub fn notepad(text: &str) -> String {
    format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))
}

pub fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|character| u8::try_from(character).unwrap_or(b'?')).collect()
}

/// `document`, saved in each way.
pub fn all(document: &Value) -> Vec<Saved> {
    let text = format!("{document:#}");
    let lines: Vec<_> = text.lines().collect();
    let with_line = |number: usize, line: &str| {
        [&lines[..number - 1], &[line], &lines[number..]].concat().join("\n")
    };
    let before_first_key = |line: &str| with_line(1, &format!("{{\n{line}"));
    let first_key = document.as_object().unwrap().keys().next().unwrap();
    let last = lines.len() - 1;
    let mut reworked = reworked(document);
    reworked["$schema"] = json!("./editor.schema.json");

    let harmless = [
        ("by Notepad", notepad(&text).into_bytes()),
        ("by PowerShell", utf16(&text)),
        ("with $schema, keys in reverse and 2.0 for 2", reworked.to_string().into_bytes()),
    ];
    let mut slips = vec![
        ("trailing comma", last, with_line(last, &format!("{},", lines[last - 1]))),
        ("comments", 2, before_first_key("// Mine")),
        ("curly quote", 2, with_line(2, &lines[1].replacen('"', "“", 1).replacen('"', "”", 1))),
        ("code fence", 2, format!("Here it is:\n```json\n{text}\n```\n")),
        ("repeated", 3, before_first_key(&format!("{first_key:?}: null,"))),
    ];
    slips.extend(lines.iter().zip(1..).find_map(|(line, number)| {
        let value = line.split_once(": ")?.1.trim_end_matches(',').parse::<i64>().ok()?;
        let quoted = line.replace(&format!(": {value}"), &format!(": \"{value}\""));
        Some(("quotes", number, with_line(number, &quoted)))
    }));
    let slips = slips.into_iter().map(|(cause, line, text)| (cause, line, text.into_bytes()));
    let slips =
        slips.chain([("not UTF-8", 2, latin1(&before_first_key("\"$comment\": \"Zoë\",")))]);
    let slips =
        slips.map(|(cause, line, bytes)| Saved { way: cause, bytes, slip: Some((cause, line)) });
    harmless.into_iter().map(|(way, bytes)| Saved { way, bytes, slip: None }).chain(slips).collect()
}

fn reworked(value: &Value) -> Value {
    match value {
        Value::Number(number) => json!(number.as_f64()),
        Value::Array(items) => items.iter().map(reworked).collect(),
        Value::Object(members) => members.iter().rev().map(|(k, it)| (k, reworked(it))).collect(),
        other => other.clone(),
    }
}

/// Whether `message` gives this cause and this line.
pub fn names(message: &str, (cause, line): (&str, usize)) -> bool {
    let places = [format!("line {line},"), format!("line {line}:"), format!(":{line}:")];
    message.contains(cause) && places.iter().any(|place| message.contains(place))
}

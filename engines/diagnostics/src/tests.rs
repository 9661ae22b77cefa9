use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::{Checked, Code, Fault, MAX_PROBLEMS, Severity, Shape, Source, load, skim};

#[derive(Debug, Deserialize, PartialEq)]
struct Script {
    #[serde(default)]
    flags: Vec<Flag>,
    #[serde(default)]
    events: Vec<Trigger>,
}

#[derive(Debug, Deserialize, PartialEq)]
struct Flag {
    id: String,
    max: u32,
    note: Option<String>,
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(tag = "on", rename_all = "lowercase", deny_unknown_fields)]
enum Trigger {
    Flag { flag: String },
    Day { day: u32 },
}

fn check(text: &str, shape: Shape) -> Checked<Script> {
    let source = Source::parse(text.as_bytes()).unwrap();
    source.check(|report| {
        let root = report.root();
        let script: Script = root.read(source.value(), shape)?;
        for (at, flag) in root.each("flags", &script.flags) {
            at.key("max").within(flag.max, 1..=9);
        }
        for (at, trigger) in root.each("events", &script.events) {
            let Trigger::Flag { flag } = trigger else { continue };
            at.key("flag").known("flag", flag, script.flags.iter().map(|flag| &flag.id));
        }
        Some(script)
    })
}

fn found(checked: &Checked<Script>) -> Vec<(&str, &str)> {
    checked.problems.iter().map(|problem| (problem.path.as_str(), problem.code.as_str())).collect()
}

#[test]
fn shape_and_meaning_are_reported_together_at_their_indexes_in_the_file() {
    let checked = check(
        r#"{"flags": [{"id": "broken", "max": "3"}, {"id": "trust", "max": 12, "nte": "x"}, {"max": 1}],
  "events": [{"on": "flag", "flag": "broken"}, {"on": "flag", "flag": "trsut", "extra": 1}]}"#,
        Shape::Strict,
    );
    assert_eq!(
        found(&checked),
        [
            ("flags.0.max", "wrong-type"),
            ("flags.1.nte", "unknown-key"),
            ("flags.2.id", "missing-key"),
            ("events.1.extra", "unknown-key"),
            ("flags.1.max", "out-of-range"),
            ("events.1.flag", "unknown-name"),
        ]
    );
    assert!(checked.value.is_none());
    assert!(checked.problems[0].message.ends_with("write the number without quotes"));
    assert!(checked.problems[1].message.ends_with("did you mean \"note\"?"));
    let last = &checked.problems[5];
    assert_eq!(last.message, "there is no flag \"trsut\"; did you mean \"trust\"?");
    assert_eq!((last.line, last.column), (2, 71));
}

#[test]
fn a_lenient_file_keeps_unknown_keys_and_loads_again() {
    let text = r#"{"x": 1, "flags": [{"id": "a", "max": 2.0, "note": null}],
                   "events": [{"on": "flag", "flag": "a", "y": 1}]}"#;
    let checked = check(text, Shape::Lenient);
    assert_eq!(found(&checked), [("x", "unknown-key"), ("events.0.y", "unknown-key")]);
    let stored = Source::parse(text.as_bytes()).unwrap().canonical();
    assert_eq!(load::<Script>(&stored).unwrap(), checked.value.unwrap());

    let mixed = check(text, Shape::StrictUnder(&["flags"]));
    assert_eq!(found(&mixed)[0], ("flags.0.note", "wrong-type"));
    assert_eq!(mixed.problems[1].severity(), Severity::Warning);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = Source::parse(r#"{"name":"Zoë","max":2}"#.as_bytes()).unwrap().canonical();
    let text =
        "{\r\n\t\"$schema\": \"s\", \"name\": \"Zoë\", \"$comment\": \"c\", \"max\": 2.0\r\n}\r\n";
    let marked = format!("\u{feff}{text}");
    let saved: [Vec<u8>; 4] = [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for bytes in saved {
        assert_eq!(Source::parse(&bytes).unwrap().canonical(), clean);
    }
}

#[test]
fn a_slip_in_the_syntax_is_named_with_its_line() {
    for (text, cause, line) in [
        ("", "empty", 1),
        ("{\"a\": [1,", "cut off", 1),
        ("{\n\"a\": 1,\n}", "trailing comma", 2),
        ("{\n\"a\": [1,\n\n]}", "trailing comma", 2),
        ("{\n// note\n}", "comments", 2),
        ("{\n\"a\": 1 /* note */\n}", "comments", 2),
        ("{\n“a”: 1}", "curly quote", 2),
        ("{\n\"a”: \"b\"}", "curly quote", 2),
        ("{\n\"a\": \"b”,\r\n\"c\": 1}", "curly quote", 2),
        ("{\n\"a\": \"“Go”, he said\" \"c\": 1}", "comma is missing", 2),
        ("{\n\"a\": \"b\n}", "closing quote", 2),
        ("{\n\"a\": \"he said \"go\"\"}", "quote inside a text", 2),
        ("{\n'a': 1}", "single", 2),
        ("{\na: 1}", "key needs double quotes", 2),
        ("```json\n{}\n```", "code fence", 1),
        ("Here it is:\n\n```json\n{}\n```", "code fence", 3),
        ("{}\n```", "code fence", 2),
        ("{}\n{}", "more follows", 2),
        ("{\n\"a\": \"C:\\maps\"}", "backslash", 2),
        ("{\n\"a\": True}", "lower case", 2),
        ("{\n\"a\": NaN}", "finite", 2),
        ("{\n\"a\": .5}", "0.5", 2),
        ("{\n\"a\": 07}", "extra 0", 2),
        ("{\n\"a\": 1,5}", "no comma", 2),
        ("{\n\"a\": −1}", "minus sign", 2),
        ("{\n\u{200b}\"a\": 1}", "U+200B", 2),
        ("{\n<<<<<<< HEAD\n}", "merge conflict", 2),
        ("{\\rtf1\\ansi", "rich text", 1),
    ] {
        let (read, skimmed) = (Source::parse(text.as_bytes()), skim::<IgnoredAny>(text));
        for problem in [read.unwrap_err(), skimmed.unwrap_err()] {
            assert!(problem.message.contains(cause) && problem.line == line, "{text}: {problem:?}");
        }
    }
    let deep = Source::parse("[".repeat(100).as_bytes()).unwrap_err();
    assert!(deep.message.contains("limit of 64"));
}

#[test]
fn another_encoding_is_named_with_its_line() {
    let files: [(&[u8], &str, u32); 5] = [
        (b"{\n\"a\": \"caf\xe9\"}", "not UTF-8", 2),
        (b"\xff\xfe\0\0{\0\0\0", "UTF-32", 1),
        (b"{\0\0\0}\0\0\0", "UTF-32", 1),
        (b"\xff\xfe{\0\n\0\0\xd8}\0", "broken UTF-16", 2),
        (b"PK\x03\x04", "zip", 1),
    ];
    for (bytes, cause, line) in files {
        let problem = Source::parse(bytes).unwrap_err();
        assert!(problem.message.contains(cause) && problem.line == line, "{problem:?}");
    }
}

#[test]
fn a_number_in_quotes_is_found_inside_a_tagged_entry() {
    let checked = check("{\"events\": [{\"on\": \"day\",\n\"day\": \"3\"}]}", Shape::Strict);
    assert_eq!(found(&checked), [("events.0.day", "wrong-type")]);
    assert!(checked.problems[0].line == 2 && checked.problems[0].message.ends_with("quotes"));
}

#[test]
fn a_number_in_quotes_is_pointed_out_under_a_formats_own_complaint() {
    let source = Source::parse(b"{\"table\": [\n[\"1\", 2]]}").unwrap();
    let checked = source.check(|report| {
        report.root().key("table").error("invalid", "must be pairs");
        Some(())
    });
    let hinted =
        "must be pairs; if \"1\", on line 2, is meant as a number, write it without quotes";
    assert_eq!(checked.problems[0].message, hinted);
    assert_eq!(source.excerpt(&["table".into(), "0".into()]), "\n[\"1\", 2]");
}

#[test]
fn a_repeated_key_is_a_warning_and_the_last_counts() {
    let checked = check(r#"{"flags": [{"id": "a", "max": 1, "max": 2}]}"#, Shape::Strict);
    assert_eq!(found(&checked), [("flags.0.max", "repeated-key")]);
    assert_eq!(checked.value.unwrap().flags[0].max, 2);
}

#[test]
fn only_the_first_problems_are_listed_and_a_fault_quotes_fewer() {
    let checked = check(&format!(r#"{{"flags": [{}1]}}"#, "1,".repeat(500)), Shape::Strict);
    assert_eq!(checked.problems.len(), MAX_PROBLEMS);
    let Fault { code, message } = checked.accept(Code::InvalidFile, "a.json").unwrap_err();
    assert_eq!(code, Code::InvalidFile);
    assert!(
        message.starts_with("a.json was refused: flags.0 (line 1, column 12): must be an object")
    );
    assert!(message.ends_with("and 195 more"));
}

#[test]
fn a_list_is_not_called_short_for_an_entry_that_was_refused() {
    let source = Source::parse(br#"{"flags": [{"id": "a"}], "events": []}"#).unwrap();
    let checked = source.check(|report| {
        let script: Script = report.root().read(source.value(), Shape::Strict)?;
        report.root().key("flags").count(script.flags.len(), 1..=9);
        report.root().key("events").count(script.events.len(), 1..=9);
        Some(script)
    });
    assert_eq!(found(&checked), [("flags.0.max", "missing-key"), ("events", "too-few")]);
}

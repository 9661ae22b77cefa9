//! Any bytes as an authored file: a refusal has a place, and a reading does not hang on the encoding.

#![no_main]

use loremesh_diagnostics::{Checked, Source, decode};
use loremesh_fuzz::well_reported;
use loremesh_packages_engine::{check_package, is_package};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = decode(bytes) else { return };
    if is_package(bytes) {
        well_reported(&text, check_package(bytes));
    }
    let parsed = Source::parse(bytes).map_or_else(Checked::refused, Checked::accepted);
    let Some(source) = well_reported(&text, parsed) else { return };
    well_reported(&text, source.unchecked());
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [source.canonical(), windows.into_bytes(), utf16] {
        assert_eq!(Source::parse(&saved).unwrap().value(), source.value());
    }
});

loremesh_fuzz::fuzz_pieces!(&[
    r#"{"a": [1, 2.0, "é"], "a": null}"#,
    r#"{"format": "marinara-ruleset", "version": 1, "manifest": {}, "files": {"ruleset.json": "e30="}}"#,
    r#""$comment": "","#,
    "\"",
    ",",
    "\n",
    "”",
    "```",
    "//",
    "\\ud83d",
    "1e400",
    "\u{feff}",
]);

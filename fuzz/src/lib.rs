//! What the fuzz targets share.
//!
//! Random bytes are almost never JSON, let alone a ruleset. So a reader's input is a *case*: a JSON
//! object of documents by name, with `tags` to play on them, which is mutated as JSON.

pub mod case;
pub mod mutate;
pub mod text;

use loremesh_diagnostics::{Checked, Class, Fault, MAX_PROBLEMS, Severity, Source};
use serde_json::Value;

/// Checks a document, and holds the reader to what every reader promises.
pub fn checked<T>(document: &Value, check: impl FnOnce(&Source) -> Checked<T>) -> Option<T> {
    let text = document.to_string();
    let source = Source::parse(text.as_bytes()).ok()?;
    well_reported(&text, check(&source))
}

/// A file is refused just if it has an error, and each problem has words and a place in `text`.
pub fn well_reported<T>(text: &str, Checked { value, problems }: Checked<T>) -> Option<T> {
    let has_error = problems.iter().any(|problem| problem.severity() == Severity::Error);
    assert_eq!(value.is_none(), has_error, "{problems:?}");
    assert!(problems.len() <= MAX_PROBLEMS);
    for problem in &problems {
        assert!(!problem.code.is_empty() && !problem.message.is_empty(), "{problem:?}");
        if problem.file.is_empty() {
            let line = text.split('\n').nth(problem.line as usize - 1).expect("a line of the file");
            let columns = 1..=line.chars().count() + 1;
            assert!(columns.contains(&(problem.column as usize)), "{problem:?}");
        }
    }
    value
}

/// A call on accepted documents may be refused, but never as a fault of our own.
pub fn served<T>(answer: Result<T, Fault>) -> Option<T> {
    if let Err(fault) = &answer {
        assert!(!matches!(fault.code.class(), Class::Internal | Class::DataLoss), "{fault:?}");
    }
    answer.ok()
}

/// The JSON of a sample.
pub fn sample(json: &str) -> Value {
    serde_json::from_str(json).expect("a sample is JSON")
}

/// The JSON of a file of the repository.
#[macro_export]
macro_rules! sample {
    ($path:literal) => {
        $crate::sample(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../", $path)))
    };
}

/// A target whose input is a case. `$samples` makes the cases to start from.
#[macro_export]
macro_rules! fuzz_cases {
    ($samples:path, $play:path) => {
        static SAMPLES: std::sync::LazyLock<Vec<serde_json::Value>> =
            std::sync::LazyLock::new(|| {
                let samples = $samples();
                // A sample that the reader has come to refuse would keep the fuzzer shallow.
                assert!(samples.iter().all(|case| $play(case).is_some()), "a sample is refused");
                samples
            });

        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
            if let Ok(case) = serde_json::from_slice::<serde_json::Value>(bytes) {
                $play(&case);
            }
        });

        libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, room: usize, seed: u32| {
            let case = $crate::mutate::case(&bytes[..size], &SAMPLES, seed);
            $crate::mutate::replace(bytes, size, room, case.to_string().as_bytes())
        });
    };
}

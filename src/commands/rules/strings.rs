//! `loremesh rules strings`

use std::path::PathBuf;

use anyhow::{Result, bail};
use loremesh_packages_engine::{Coverage, Language, Translation, display_strings};
use serde_json::json;

use super::translate;
use crate::commands::{print, print_json};
use crate::files::Input;

/// How many missing strings, and how many stale keys, a person is shown.
const LISTED: usize = 20;

#[derive(clap::Args)]
pub struct Arguments {
    ruleset: PathBuf,
    /// A translation to measure, or with --language to bring up to date
    #[arg(required_unless_present = "language")]
    translation: Option<PathBuf>,
    /// Print a file to fill in, in this language
    #[arg(long, value_name = "CODE")]
    language: Option<Language>,
    /// Print the measure as JSON, with every missing string and stale key
    #[arg(long, conflicts_with = "language")]
    json: bool,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let strings = display_strings(&Input::read(&arguments.ruleset)?.ruleset_content()?)?;
    let existing = arguments.translation.as_deref().map(translate::read).transpose()?;
    let mut translation = match (existing, arguments.language) {
        (Some(existing), None) => return measure(&existing, &strings, arguments.json),
        (Some(existing), Some(language)) if *existing.language() != language => {
            bail!("the translation is in {}, not {language}", existing.language())
        }
        (Some(existing), Some(_)) => existing,
        (None, language) => Translation::new(language.unwrap_or_else(Language::english)),
    };
    translation.lay_out(&strings);
    print_json(&translation)
}

fn measure(translation: &Translation, strings: &[String], as_json: bool) -> Result<()> {
    let Coverage { missing, stale } = translation.coverage(strings);
    let (language, total) = (translation.language(), strings.len());
    let translated = total - missing.len();
    if as_json {
        return print_json(&json!({
            "language": language, "strings": total, "translated": translated,
            "missing": missing, "stale": stale,
        }));
    }
    let percent = translated * 100 / total.max(1);
    let stale_count = stale.len();
    print(format!(
        "{language}: {translated} of {total} strings ({percent}%), {stale_count} stale"
    ))?;
    for (what, texts) in [("missing", missing), ("stale", stale)] {
        for text in texts.iter().take(LISTED) {
            print(format!("{what:8} {text:?}"))?;
        }
        if texts.len() > LISTED {
            print(format!("{what:8} and {} more, which --json lists", texts.len() - LISTED))?;
        }
    }
    Ok(())
}

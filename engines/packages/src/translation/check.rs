//! Checks a translation file: inside a package, as a language pack, or on its own.

use loremesh_diagnostics::{At, Checked, Shape, Source};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value};

use super::{CheckedTranslation, MOST_TRANSLATION_BYTES};
use crate::manifest::require;
use crate::{Language, Version};

#[derive(Deserialize)]
#[expect(dead_code, reason = "read only to refuse any other key")]
struct Keys {
    #[serde(rename = "$schema")]
    schema: Option<String>,
    _meta: IgnoredAny,
    package: Option<IgnoredAny>,
    ruleset: Option<IgnoredAny>,
}

#[derive(Serialize)]
struct Stored<'v> {
    _meta: &'v Map<String, Value>,
    package: Filled<'v>,
    ruleset: Filled<'v>,
}

/// The pairs of a section that are not left blank.
struct Filled<'v>(Vec<(&'v str, &'v str)>);

impl Serialize for Filled<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

/// Checks a translation. If `file_name` has a language code, the file must be in that language.
pub fn check_translation(bytes: &[u8], file_name: &str) -> Checked<CheckedTranslation> {
    let source = match Source::verbatim(bytes) {
        Ok(source) => source,
        Err(problem) => return Checked::refused(problem),
    };
    source.check(|report| {
        let (root, file) = (report.root(), source.value());
        if bytes.len() > MOST_TRANSLATION_BYTES && source.canonical().len() > MOST_TRANSLATION_BYTES
        {
            let limit = MOST_TRANSLATION_BYTES >> 20;
            root.error("limit", format!("a translation may be {limit} MiB at most"));
            return None;
        }
        let keys: Keys = root.read(file, Shape::Strict)?;
        root.key("$schema").length(&keys.schema.unwrap_or_default(), 0..=300);
        section(file, "_meta", usize::MAX, &root);
        let package = section(file, "package", 4000, &root);
        let ruleset = section(file, "ruleset", 16_000, &root);

        let (named, is_pack) = read_name(file_name);
        if is_pack && file.get("ruleset").is_none() {
            root.key("ruleset").error("missing-key", "a language pack needs \"ruleset\"");
        }
        let meta = file.get("_meta")?.as_object()?;
        let language = check_meta(meta, named, &root.key("_meta"))?;
        let pairs = ruleset.0.len();
        let content = serde_json::to_vec(&Stored { _meta: meta, package, ruleset }).ok()?;
        Some(CheckedTranslation { language, pairs, content })
    })
}

/// The language in a name such as `de.json`, and whether it is a pack's: `<id>-<version>.de.json`.
fn read_name(path: &str) -> (Option<Language>, bool) {
    let mut steps = path.rsplit(['/', '\\']);
    let (name, folder) = (steps.next().unwrap_or_default(), steps.next());
    let stem = loremesh_text::cut(name, 400).strip_suffix(".json").unwrap_or_default();
    let (front, code) = stem.rsplit_once('.').unwrap_or(("", stem));
    let mut tails = front.match_indices('-').filter_map(|(at, _)| front.get(at + 1..));
    let language: Option<Language> = code.parse().ok();
    let is_pack = language.is_some() && tails.any(|tail| tail.parse::<Version>().is_ok());
    // Elsewhere, three letters are more likely a word, as in `new.json`.
    let must_be_code = is_pack || folder == Some("locales");
    (language.filter(|language| must_be_code || language.base().len() == 2), is_pack)
}

fn check_meta(meta: &Map<String, Value>, named: Option<Language>, at: &At) -> Option<Language> {
    if let Some(Value::String(direction)) = meta.get("direction") {
        let is_known = direction == "ltr" || direction == "rtl";
        require(&at.key("direction"), is_known, "must be \"ltr\" or \"rtl\"");
    }
    let at = at.key("locale");
    let Some(locale) = meta.get("locale") else {
        at.error("missing-key", "\"locale\" is required");
        return None;
    };
    let language: Language = locale.as_str()?.parse().map_err(|it| at.error("invalid", it)).ok()?;
    if let Some(named) = named.filter(|named| *named != language) {
        at.error("wrong-name", format!("is {language}, and the file's name says {named}"));
    }
    Some(language)
}

fn section<'v>(file: &'v Value, key: &str, longest: usize, root: &At) -> Filled<'v> {
    const LONGEST_ENGLISH: usize = 8000;
    let at = root.key(key);
    let mut filled = Vec::new();
    match file.get(key) {
        None => {}
        Some(Value::Object(pairs)) => {
            for (english, value) in pairs {
                let Some(text) = value.as_str() else {
                    at.key(english).error("wrong-type", "must be text");
                    continue;
                };
                // No text has more UTF-16 units than bytes, so most need no counting.
                if english.len() > LONGEST_ENGLISH || text.len() > longest {
                    at.key(english).length(english, 0..=LONGEST_ENGLISH);
                    at.key(english).length(text, 0..=longest);
                }
                if !english.trim().is_empty() && !text.trim().is_empty() {
                    filled.push((english.as_str(), text));
                }
            }
        }
        Some(_) => at.error("wrong-type", "must be an object whose values are text"),
    }
    Filled(filled)
}

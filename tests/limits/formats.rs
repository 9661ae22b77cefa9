//! The limits within each authored format, from the tables in `formats/`.
//!
//! Each row changes a sound file at one dotted path:
//!
//! | Row | At the limit | Past it |
//! |---|---|---|
//! | `entries N PATH JSON` | The list, filled to N with this entry; `#` is its number | N + 1 |
//! | `characters N PATH [START]` | A text of N characters | N + 1 |
//! | `most N PATH`, `least N PATH` | The number N | N + 1, N - 1 |
//!
//! `set PATH JSON` changes the file for all the rows that follow.

use loremesh_catalog::Against;
use serde_json::{Value, json};

use super::{errors, fenlight};
use crate::support::sample;

fn place<'f>(file: &'f mut Value, path: &str) -> &'f mut Value {
    path.split('.').fold(file, |place, step| match step.parse::<usize>() {
        Ok(index) => &mut place[index],
        Err(_) => &mut place[step],
    })
}

fn resize(value: &mut Value, kind: &str, size: i64, pattern: &str) {
    *value = match kind {
        "entries" => {
            let mut list = value.as_array().cloned().unwrap_or_default();
            let entry = |number: i64| pattern.replace('#', &number.to_string());
            let numbers = list.len() as i64 + 1..=size;
            list.extend(numbers.map(|it| serde_json::from_str::<Value>(&entry(it)).unwrap()));
            list.into()
        }
        "characters" => format!("{pattern}{}", "a".repeat(size as usize - pattern.len())).into(),
        "most" | "least" => size.into(),
        other => panic!("no row starts with {other}"),
    };
}

fn keeps_its_limits(mut file: Value, table: &str) {
    let mut faults = Vec::new();
    for row in table.lines().filter(|row| !row.is_empty()) {
        if let Some((path, json)) = row.strip_prefix("set ").and_then(|it| it.split_once(' ')) {
            *place(&mut file, path) = serde_json::from_str(json).unwrap();
            continue;
        }
        let mut words = row.splitn(4, ' ');
        let [kind, limit, path, pattern] = [(); 4].map(|()| words.next().unwrap_or_default());
        let errors_at = |step: i64| {
            let (mut file, size) = (file.clone(), limit.parse::<i64>().unwrap() + step);
            resize(place(&mut file, path), kind, size, pattern);
            errors(file.to_string(), Against::default())
        };
        let (at, past) = (errors_at(0), errors_at(if kind == "least" { -1 } else { 1 }));
        let is_named =
            past.iter().any(|it| it.path.starts_with(path) && it.message.contains(limit));
        if !at.is_empty() || !is_named {
            faults.push(format!("{row}\n  at it: {:?}\n  past it: {:?}", at.first(), past.first()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_story() {
    keeps_its_limits(json!({}), include_str!("formats/story.txt"));
}

#[test]
fn a_ruleset_with_its_layers_catalogs_and_items() {
    keeps_its_limits(fenlight(), include_str!("formats/ruleset.txt"));
}

#[test]
fn a_world_with_its_kit_and_its_brief() {
    keeps_its_limits(sample("world"), include_str!("formats/world.txt"));
}

#[test]
fn a_people_file_an_overlay_and_a_translation() {
    keeps_its_limits(sample("people"), include_str!("formats/people.txt"));
    keeps_its_limits(sample("overlay"), include_str!("formats/overlay.txt"));
    keeps_its_limits(json!({}), include_str!("formats/translation.txt"));
}

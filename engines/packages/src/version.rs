//! A package's version. The format allows leading zeros and empty parts, which SemVer does not.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Three numbers, and perhaps a pre-release: `1.2.0-rc.1`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Version(String);

/// A number is its digits, the longer being the larger, so that none can overflow.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Part<'v> {
    Number(usize, &'v str),
    Word(&'v str),
}

impl Version {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_newer_than(&self, other: &Self) -> bool {
        self.rank() > other.rank()
    }

    /// Sorts from the oldest to the newest.
    pub fn rank(&self) -> impl Ord + '_ {
        let (numbers, pre_release) = split(&self.0);
        (parts(numbers), pre_release.is_none(), pre_release.map(parts))
    }
}

fn split(version: &str) -> (&str, Option<&str>) {
    version.split_once('-').map_or((version, None), |(numbers, rest)| (numbers, Some(rest)))
}

fn parts(dotted: &str) -> Vec<Part<'_>> {
    let part = |text| match str::trim_start_matches(text, '0') {
        digits if is_number(text) => Part::Number(digits.len(), digits),
        _ => Part::Word(text),
    };
    dotted.split('.').map(part).collect()
}

pub(crate) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (numbers, pre_release) = split(text);
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b".-".contains(&byte);
        let fits = numbers.split('.').count() == 3
            && numbers.split('.').all(is_number)
            && pre_release.is_none_or(|rest| !rest.is_empty() && rest.bytes().all(is_allowed));
        fits.then(|| Self(text.to_owned())).ok_or_else(|| {
            let text = loremesh_text::cut(text, 40);
            format!("{text:?} is not a version, such as 1.2.0 or 1.2.0-rc.1")
        })
    }
}

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_compare_as_numbers_and_a_release_follows_its_pre_releases() {
        let oldest_first = [
            "0.9.0",
            "0.10.0",
            "1.0.0-2",
            "1.0.0-10",
            "1.0.0-RC",
            "1.0.0-rc",
            "1.0.0-rc.1",
            "1.0.0",
            "1.0.02",
            "1.0.99999999999999999999999",
        ]
        .map(|text| text.parse::<Version>().unwrap());
        for (n, older) in oldest_first.iter().enumerate() {
            assert!(
                oldest_first[n + 1..].iter().all(|newer| newer.is_newer_than(older)),
                "{older}"
            );
            assert!(!oldest_first[..=n].iter().any(|other| other.is_newer_than(older)), "{older}");
        }
        for bad in ["1.0", "1.0.0.0", "v1.0.0", "1.0.0-", "1.0.0+build", "1.0.0-a/b"] {
            assert!(bad.parse::<Version>().is_err(), "{bad}");
        }
    }
}

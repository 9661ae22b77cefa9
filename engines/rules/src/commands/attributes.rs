//! Reading the attributes of a sheet tag, and writing them back.

use loremesh_proto::turn::v1::Command;

use crate::refusal::Refusal;

/// An op's attributes in the order that an answer gives them. Those without a value are left out.
pub(super) type Attributes = Vec<(&'static str, Option<String>)>;

pub(super) fn attribute(
    key: &'static str,
    value: Option<impl ToString>,
) -> (&'static str, Option<String>) {
    (key, value.map(|value| value.to_string()))
}

pub(super) fn malformed(note: impl Into<String>) -> Refusal {
    Refusal::new("malformed", note)
}

pub(super) fn bad_amount(note: impl Into<String>) -> Refusal {
    Refusal::new("bad-amount", note)
}

pub(super) fn needed<T>(value: Option<T>, key: &str) -> Result<T, Refusal> {
    value.ok_or_else(|| malformed(format!("This op needs {key}=.")))
}

pub(super) fn text<'c>(command: &'c Command, key: &str) -> Result<&'c str, Refusal> {
    needed(command.text(key), key)
}

/// An optional sign and up to nine digits, if the attribute is there.
pub(super) fn integer(command: &Command, key: &str) -> Result<Option<i32>, Refusal> {
    let read = |text: &str| {
        let number = text.parse().ok().filter(|_| text.trim_start_matches(['+', '-']).len() <= 9);
        number.ok_or_else(|| malformed(format!("{key}= must be a whole number, in digits.")))
    };
    command.text(key).map(read).transpose()
}

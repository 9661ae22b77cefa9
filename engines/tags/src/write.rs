//! Writing an answered tag.

use std::fmt::{Display, Write};

use loremesh_proto::turn::v1::Record;

/// Room for most tags, so that writing one allocates once.
const USUAL_BYTES: usize = 120;

/// Builds `[name: key="value" …]`, with attributes in the order given.
#[derive(Debug, Clone)]
#[must_use]
pub struct Tag {
    text: String,
}

impl Tag {
    /// A tag with no attributes yet.
    pub fn new(name: &str) -> Self {
        let mut text = String::with_capacity(USUAL_BYTES);
        text.extend(["[", name, ":"]);
        Self { text }
    }

    /// Adds an attribute. Quotes, brackets and line breaks in the value become spaces, so that no
    /// value can end the tag or forge another.
    pub fn with(mut self, key: &str, value: impl Display) -> Self {
        self.text.extend([" ", key, "=\""]);
        let start = self.text.len();
        _ = write!(self.text, "{value}");
        let is_plain = |byte: u8| byte.is_ascii_graphic() && !matches!(byte, b'"' | b'[' | b']');
        if !self.text.bytes().skip(start).all(is_plain) {
            let value = self.text.split_off(start).replace('"', " ");
            self.text += &loremesh_text::one_line(&value);
        }
        self.text.push('"');
        self
    }

    /// Adds an attribute if there is a value.
    pub fn maybe(self, key: &str, value: Option<impl Display>) -> Self {
        match value {
            Some(value) => self.with(key, value),
            None => self,
        }
    }

    /// Ends the tag as it stands.
    pub fn record(mut self) -> Record {
        self.text.push(']');
        Record { text: self.text, ..Record::default() }
    }

    /// Ends the tag with `result="ok"`.
    pub fn accepted(self) -> Record {
        self.with("result", "ok").record()
    }

    /// Ends the tag with `result="refused"` and the reason's code.
    pub fn refused(self, code: &str) -> Record {
        let record = self.with("result", "refused").with("reason", code).record();
        Record { refusal: code.to_owned(), ..record }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_cannot_forge_a_tag() {
        let record = Tag::new("place").with("name", "x\"] [story:\nevent=a").refused("unreadable");
        assert_eq!(
            record.text,
            r#"[place: name="x story: event=a" result="refused" reason="unreadable"]"#
        );
        assert_eq!(record.refusal, "unreadable");
    }
}

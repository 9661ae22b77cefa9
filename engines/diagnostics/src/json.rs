//! JSON text to a tidy value, or to a message that names the slip.

use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use crate::slip::explain;
use crate::{MAX_PROBLEMS, Problem};

const MAX_DEPTH: usize = 64;
/// Past this, a 64-bit float cannot tell one whole number from the next.
const LARGEST_EXACT: f64 = 9_007_199_254_740_992.0;

/// The value, and the path of each key that an object repeats.
pub(crate) fn parse(text: &str, verbatim: bool) -> Result<(Value, Vec<Vec<String>>), Problem> {
    let mut tidier = Tidier { verbatim, ..Tidier::default() };
    let mut json = serde_json::Deserializer::from_str(text);
    match tidier.deserialize(&mut json).and_then(|value| json.end().map(|()| value)) {
        Ok(value) => Ok((value, tidier.repeated_keys)),
        Err(error) => Err(explain(text, &error)),
    }
}

/// Reads a `T` that borrows from `text`, for a file too large to hold as a [`Source`](crate::Source).
pub fn skim<'t, T: Deserialize<'t>>(text: &'t str) -> Result<T, Problem> {
    serde_json::from_str(text).map_err(|error| explain(text, &error))
}

enum Step {
    Key(String),
    Index(usize),
}

#[derive(Default)]
struct Tidier {
    verbatim: bool,
    path: Vec<Step>,
    repeated_keys: Vec<Vec<String>>,
}

impl Tidier {
    fn note_repeat(&mut self, key: &str) {
        if self.repeated_keys.len() < MAX_PROBLEMS {
            let steps = self.path.iter().map(|step| match step {
                Step::Key(key) => key.clone(),
                Step::Index(index) => index.to_string(),
            });
            self.repeated_keys.push(steps.chain([key.to_owned()]).collect());
        }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Tidier {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Tidier {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        let whole = value.fract() == 0.0 && value.abs() <= LARGEST_EXACT;
        Ok(if whole { (value as i64).into() } else { value.into() })
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        refuse_depth(self.path.len())?;
        let mut list = Vec::new();
        loop {
            self.path.push(Step::Index(list.len()));
            let item = items.next_element_seed(&mut *self)?;
            self.path.pop();
            match item {
                Some(item) => list.push(item),
                None => return Ok(list.into()),
            }
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        refuse_depth(self.path.len())?;
        let mut object = Map::new();
        while let Some(key) = members.next_key()? {
            self.path.push(Step::Key(key));
            let value = members.next_value_seed(&mut *self)?;
            let Some(Step::Key(key)) = self.path.pop() else { continue };
            let is_remark = key == "$comment" || (key == "$schema" && self.path.is_empty());
            if is_remark && !self.verbatim {
                continue;
            }
            if object.contains_key(&key) {
                self.note_repeat(&key);
            }
            object.insert(key, value);
        }
        Ok(object.into())
    }
}

fn refuse_depth<E: Error>(depth: usize) -> Result<(), E> {
    if depth > MAX_DEPTH {
        return Err(E::custom(format!("it is nested deeper than the limit of {MAX_DEPTH}")));
    }
    Ok(())
}

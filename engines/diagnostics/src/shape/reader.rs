//! A serde deserializer over a JSON value that steps round whatever has been left out.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use serde::de::value::{MapAccessDeserializer, StrDeserializer};
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::forward_to_deserialize_any;
use serde_json::Value;

use super::Shape;
use super::misfit::Misfit;
use crate::MAX_PROBLEMS;

type Keys = &'static [&'static str];

/// What the passes over one value share.
pub(super) struct Pass {
    pub shape: Shape,
    /// By [`address`].
    pub left_out: RefCell<BTreeSet<usize>>,
    /// The path of each unknown key not yet reported, and the keys known there.
    pub unknown_keys: RefCell<Vec<(Vec<String>, Keys)>>,
    pub visited: Cell<usize>,
}

/// Names a value for as long as its document is borrowed.
pub(super) fn address(value: &Value) -> usize {
    std::ptr::from_ref(value).addr()
}

impl Pass {
    fn keeps(&self, value: &Value) -> bool {
        self.visited.update(|count| count + 1);
        !self.left_out.borrow().contains(&address(value))
    }

    /// The path to `key` somewhere under `holder`. serde buffers a tagged enum whole, and so
    /// cannot say where in it a fault stood.
    pub fn find_key(&self, holder: &Value, key: &str) -> Option<Vec<String>> {
        let has_key = |value: &Value| value.get(key).is_some_and(|member| self.keeps(member));
        Some([self.find(holder, &has_key)?, vec![key.to_owned()]].concat())
    }

    /// The same for a text, which may be `holder` itself.
    pub fn find_text(&self, holder: &Value, text: &str) -> Option<Vec<String>> {
        self.find(holder, &|value| value == text)
    }

    fn find(&self, holder: &Value, is_sought: &dyn Fn(&Value) -> bool) -> Option<Vec<String>> {
        if is_sought(holder) {
            return Some(Vec::new());
        }
        let below = |step: String, value: &Value| {
            let path = self.keeps(value).then(|| self.find(value, is_sought))??;
            Some([vec![step], path].concat())
        };
        match holder {
            Value::Object(members) => members.iter().find_map(|(k, value)| below(k.clone(), value)),
            Value::Array(items) => items.iter().zip(0..).find_map(|(v, n)| below(n.to_string(), v)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Root,
    Key(&'a Reader<'a>, &'a str),
    Index(&'a Reader<'a>, usize),
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    value: &'a Value,
    pass: &'a Pass,
    step: Step<'a>,
}

impl<'a> Reader<'a> {
    pub fn root(value: &'a Value, pass: &'a Pass) -> Self {
        Self { value, pass, step: Step::Root }
    }

    fn path(&self) -> Vec<String> {
        let (parent, step) = match self.step {
            Step::Root => return Vec::new(),
            Step::Key(parent, key) => (parent, key.to_owned()),
            Step::Index(parent, index) => (parent, index.to_string()),
        };
        let mut path = parent.path();
        path.push(step);
        path
    }

    fn is_strict(&self) -> bool {
        self.pass.shape.is_strict(self.path().first().map(String::as_str))
    }

    fn members(&'a self, known: Option<Keys>) -> Option<Members<'a>> {
        Some(Members { holder: self, rest: self.value.as_object()?.iter(), known, next: None })
    }
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        if let Some(members) = self.members(None) {
            return visitor.visit_map(members);
        }
        match self.value {
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::String(text) => visitor.visit_str(text),
            Value::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(whole), _) => visitor.visit_u64(whole),
                (_, Some(negative)) => visitor.visit_i64(negative),
                _ => visitor.visit_f64(number.as_f64().unwrap_or_default()),
            },
            Value::Array(list) => {
                let mut items = Items { holder: &self, rest: list.iter().enumerate() };
                let read = visitor.visit_seq(&mut items)?;
                match items.rest.len() {
                    0 => Ok(read),
                    extra => Err(Misfit::other("limit", format!("has {extra} entries too many"))),
                }
            }
            Value::Null | Value::Object(_) => visitor.visit_unit(),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        if self.value.is_null() && !self.is_strict() {
            visitor.visit_none()
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        known: Keys,
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        match self.members(Some(known)) {
            Some(members) => visitor.visit_map(members),
            // A derived struct would take a list of its fields in order.
            None if self.value.is_array() => Err(Misfit::invalid_type(Unexpected::Seq, &visitor)),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        // A `serde_json::Map` would take `null` for an empty object.
        if self.value.is_null() {
            return Err(Misfit::invalid_type(Unexpected::Unit, &visitor));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        variants: Keys,
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        match (self.value, self.members(None)) {
            (Value::String(name), _) => visitor.visit_enum(StrDeserializer::new(name)),
            (_, Some(members)) if members.rest.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(members))
            }
            _ => {
                Err(Misfit::other("wrong-type", format!("must be one of {}", variants.join(", "))))
            }
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Misfit> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Misfit> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct identifier
    }
}

struct Items<'a> {
    holder: &'a Reader<'a>,
    rest: std::iter::Enumerate<std::slice::Iter<'a, Value>>,
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Misfit;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Misfit> {
        let pass = self.holder.pass;
        let Some((index, value)) = self.rest.find(|(_, value)| pass.keeps(value)) else {
            return Ok(None);
        };
        let item = Reader { value, pass, step: Step::Index(self.holder, index) };
        seed.deserialize(item).map(Some).map_err(|misfit| misfit.under(index))
    }
}

struct Members<'a> {
    holder: &'a Reader<'a>,
    rest: serde_json::map::Iter<'a>,
    /// A struct's keys; `None` for a map, which takes any.
    known: Option<Keys>,
    next: Option<(&'a str, &'a Value)>,
}

impl<'de> MapAccess<'de> for Members<'_> {
    type Error = Misfit;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Misfit> {
        let pass = self.holder.pass;
        for (key, value) in self.rest.by_ref().filter(|(_, value)| pass.keeps(value)) {
            let Some(known) = self.known.filter(|known| !known.contains(&key.as_str())) else {
                self.next = Some((key, value));
                let read = seed.deserialize(StrDeserializer::<Misfit>::new(key));
                return read.map(Some).map_err(|misfit| misfit.under(key));
            };
            pass.left_out.borrow_mut().insert(address(value));
            let member = Reader { value, pass, step: Step::Key(self.holder, key) };
            let mut unknown_keys = pass.unknown_keys.borrow_mut();
            // Warnings must not crowd out a later error.
            let room = if member.is_strict() { 2 * MAX_PROBLEMS } else { MAX_PROBLEMS };
            if unknown_keys.len() < room {
                unknown_keys.push((member.path(), known));
            }
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Misfit> {
        let (key, value) = self.next.take().ok_or_else(|| Misfit::custom("a key has no value"))?;
        let member = Reader { value, pass: self.holder.pass, step: Step::Key(self.holder, key) };
        seed.deserialize(member).map_err(|misfit| misfit.under(key))
    }
}

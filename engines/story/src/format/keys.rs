//! Reading the shapes that serde cannot derive with exact errors.

use std::fmt;
use std::marker::PhantomData;

use schemars::{JsonSchema, Schema, json_schema};
use serde::de::{Error, IntoDeserializer, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

/// Reads an object that has several forms as the enum `$target`.
///
/// Every key of every form is read into `$keys`, whose `form` method takes those of the form that
/// it finds. Any key left over is refused. Unlike serde's tagged and untagged enums this buffers
/// nothing, so each problem is reported at its own key.
macro_rules! forms {
    ($target:ty, $keys:ident { $($(#[$doc:meta])* $key:literal => $field:ident: $kind:ty,)* }) => {
        #[derive(serde::Deserialize, schemars::JsonSchema)]
        struct $keys {$(
            $(#[$doc])*
            #[serde(default, rename = $key, deserialize_with = "super::keys::present")]
            $field: Option<$kind>,
        )*}

        impl<'de> serde::Deserialize<'de> for $target {
            fn deserialize<D: serde::Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
                let mut keys = $keys::deserialize(json)?;
                let form = keys.form::<D::Error>()?;
                $(if keys.$field.is_some() {
                    return Err(serde::de::Error::unknown_field($key, &[]));
                })*
                Ok(form)
            }
        }
    };
}
pub(super) use forms;

/// Takes a key that the form requires.
pub(super) fn need<T, E: Error>(value: &mut Option<T>, key: &'static str) -> Result<T, E> {
    value.take().ok_or_else(|| E::missing_field(key))
}

/// Reads a key that is written, leaving `null` for its type to judge.
pub(super) fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    json: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(json).map(Some)
}

/// Reads a key that is `true` or absent.
pub(super) fn only_true<'de, D: Deserializer<'de>>(json: D) -> Result<bool, D::Error> {
    if bool::deserialize(json)? {
        Ok(true)
    } else {
        Err(Error::invalid_value(Unexpected::Bool(false), &"true or left out"))
    }
}

/// The schema of a key that [`only_true`] reads.
pub(super) fn true_or_absent(schema: &mut Schema) {
    schema.remove("default");
    schema.insert("const".into(), true.into());
}

/// The count of something whose count is not written.
pub(super) fn one() -> u32 {
    1
}

/// A text, or a `null` that means something.
#[derive(JsonSchema)]
#[schemars(with = "T", bound = "T: JsonSchema", inline, description = "", transform = or_null)]
pub(super) struct Nullable<T>(pub Option<T>);

fn or_null(schema: &mut Schema) {
    *schema = json_schema!({ "anyOf": [schema, { "const": null }] });
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Nullable<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        struct TextOrNull<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for TextOrNull<T> {
            type Value = Option<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a text or null")
            }

            fn visit_unit<E>(self) -> Result<Option<T>, E> {
                Ok(None)
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Option<T>, E> {
                T::deserialize(text.into_deserializer()).map(Some)
            }
        }

        json.deserialize_any(TextOrNull(PhantomData)).map(Self)
    }
}

/// Reads a required key that may be `null`.
pub(super) fn nullable<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    json: D,
) -> Result<Option<T>, D::Error> {
    Nullable::deserialize(json).map(|read| read.0)
}

/// Reads a value that is either a single number or an object, keeping the object's own errors.
pub(super) fn number_or_object<'de, N, O, T, D>(
    json: D,
    expected: &'static str,
) -> Result<T, D::Error>
where
    N: Deserialize<'de> + Into<T>,
    O: Deserialize<'de> + Into<T>,
    D: Deserializer<'de>,
{
    struct Either<N, O, T>(&'static str, PhantomData<(N, O, T)>);

    impl<'de, N, O, T> Visitor<'de> for Either<N, O, T>
    where
        N: Deserialize<'de> + Into<T>,
        O: Deserialize<'de> + Into<T>,
    {
        type Value = T;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str(self.0)
        }

        fn visit_u64<E: Error>(self, number: u64) -> Result<T, E> {
            N::deserialize(number.into_deserializer()).map(Into::into)
        }

        fn visit_i64<E: Error>(self, number: i64) -> Result<T, E> {
            N::deserialize(number.into_deserializer()).map(Into::into)
        }

        fn visit_map<A: serde::de::MapAccess<'de>>(self, members: A) -> Result<T, A::Error> {
            O::deserialize(serde::de::value::MapAccessDeserializer::new(members)).map(Into::into)
        }
    }

    json.deserialize_any(Either::<N, O, T>(expected, PhantomData))
}

//! The one reader of the tags in a GM's reply, and the writer of their answers.

mod write;

pub use write::Tag;

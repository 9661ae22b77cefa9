//! Says what is wrong, in the words of whoever can mend it.
//!
//! - A fault in an authored file is a [`Problem`]. [`Source`] reads the file, [`Report`] gives it
//!   a type and collects every problem at once, and [`At`] points at the place.
//! - An editor finds faults of shape sooner, by a format's [`schema`].
//! - A call that cannot be served is a [`Fault`], with a stable [`Code`].

mod at;
mod encoding;
mod fault;
mod json;
mod locate;
mod near;
mod quoted;
mod report;
pub mod schema;
mod shape;
mod slip;
mod source;

pub use at::At;
pub use encoding::decode;
pub use fault::{Class, Code, Fault};
pub use json::skim;
pub use loremesh_proto::catalog::v1::{Problem, Severity};
pub use near::{did_you_mean, nearest};
pub use report::{Checked, MAX_PROBLEMS, Report, describe};
pub use shape::{Shape, load};
pub use source::{REPEATED_KEY, Source};

#[cfg(test)]
mod tests;

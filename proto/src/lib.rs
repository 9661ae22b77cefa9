//! The Loremesh API, generated from the `.proto` files beside this crate.
//!
//! The engines use these messages directly. gRPC clients and servers need the `grpc` feature.

pub mod limits;
mod media;
mod pieces;
mod role;
pub mod shown;
pub mod state;
mod story_view;

/// Every file of the API as an encoded `FileDescriptorSet`, comments included.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
/// The same without comments and positions, which take megabytes once they are decoded.
pub const BARE_DESCRIPTORS: &[u8] =
    include_bytes!(concat!(env!("OUT_DIR"), "/bare_descriptors.bin"));

macro_rules! packages {
    ($($name:ident),*) => {$(
        #[doc = concat!("The `loremesh.", stringify!($name), "` package.")]
        pub mod $name {
            /// Version 1.
            #[allow(clippy::all, reason = "generated code")]
            pub mod v1 {
                include!(concat!(env!("OUT_DIR"), "/loremesh.", stringify!($name), ".v1.rs"));
            }
        }
    )*};
}

packages!(access, catalog, game, rules, story, turn, world);

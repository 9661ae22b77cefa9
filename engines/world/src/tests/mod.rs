//! Tests through the public calls, on a small world of their own.

mod clock;
mod files;
mod morale;
mod place;
mod prompt;
mod site_maps;
mod table;
mod vale;
mod weather;

//! Tests through the public calls, on a small world of their own.

mod clock;
mod delving;
mod files;
mod living;
mod morale;
mod place;
mod prompt;
mod scene_maps;
mod shire;
mod site_maps;
mod table;
mod vale;
mod walks;
mod weather;

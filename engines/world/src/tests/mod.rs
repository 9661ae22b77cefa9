//! Tests through the public calls, on a small world of their own.

mod clock;
mod delving;
mod edited_in_play;
mod edits;
mod fights;
mod files;
mod generated;
mod layouts;
mod living;
mod morale;
mod place;
mod prompt;
mod recipes;
mod scene_maps;
mod seasons;
mod shire;
mod site_maps;
mod table;
mod vale;
mod walks;
mod weather;

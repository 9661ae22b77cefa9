//! What a line at the prompt asks for.

use std::num::NonZeroU32;

use loremesh_diagnostics::did_you_mean;

/// Each command's name, what follows it, and what it does.
pub const COMMANDS: [(&str, &str, &str); 15] = [
    ("sheet", "[NAME]", "a sheet and its bag"),
    ("journal", "", "quests, clocks and the ending"),
    ("time", "", "the time, the place and the weather"),
    ("places", "", "where you can walk, and who is there"),
    ("go", "PLACE", "walk there"),
    ("enter", "", "go down into this place's cave or dungeon"),
    ("leave", "", "walk out of it"),
    ("again", "", "have the last turn told again, as a new swipe"),
    ("swipe", "[N]", "choose the next telling of the last turn, or the Nth"),
    ("undo", "", "take the last turn back"),
    ("last", "", "show the last turn"),
    ("prompt", "", "what the GM would be told now, secrets and all"),
    ("gm", "REPLY", "write the GM's reply yourself, tags and all"),
    ("help", "", "this list"),
    ("quit", "", "leave; the game is always saved"),
];

#[derive(Debug, PartialEq, Eq)]
pub enum Command<'a> {
    /// With nothing said, the narrator goes on.
    Say(&'a str),
    Sheet(&'a str),
    Journal,
    Time,
    Places,
    Go(&'a str),
    Enter,
    Leave,
    Again,
    /// From 1.
    Swipe(Option<u32>),
    Undo,
    Last,
    Prompt,
    Gm(&'a str),
    Help,
    Quit,
}

impl<'a> Command<'a> {
    /// A line that is no command costs no turn: the error says what was wrong.
    pub fn parse(line: &'a str) -> Result<Self, String> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let Some(line) = line.strip_prefix('/') else { return Ok(Self::Say(line)) };
        let (name, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let name = name.to_lowercase();
        Ok(match (name.as_str(), rest.trim()) {
            ("sheet", who) => Self::Sheet(who),
            ("journal", "") => Self::Journal,
            ("time", "") => Self::Time,
            ("places" | "go", "") => Self::Places,
            ("go", place) => Self::Go(place),
            ("enter", "") => Self::Enter,
            ("leave", "") => Self::Leave,
            ("again", "") => Self::Again,
            ("swipe", "") => Self::Swipe(None),
            ("swipe", number) => {
                Self::Swipe(Some(number.parse::<NonZeroU32>().map_err(|_| mistake(&name))?.get()))
            }
            ("undo", "") => Self::Undo,
            ("last", "") => Self::Last,
            ("prompt", "") => Self::Prompt,
            ("gm", reply) if !reply.is_empty() => Self::Gm(reply),
            ("help", _) => Self::Help,
            ("quit" | "exit", "") => Self::Quit,
            _ => return Err(mistake(&name)),
        })
    }
}

fn mistake(name: &str) -> String {
    match COMMANDS.iter().find(|(known, ..)| *known == name) {
        Some((name, rest, _)) => format!("Write it as /{name} {rest}"),
        None => {
            let hint = did_you_mean(name, COMMANDS.map(|(name, ..)| name));
            format!("/help lists the commands. There is no /{name}{hint}")
        }
    }
}

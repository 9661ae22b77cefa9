use proptest::prelude::*;

use crate::{Narration, Seamed, Token, read};

fn is_known(name: &str) -> bool {
    ["story", "map"].contains(&name)
}

fn of_whole(reply: &str) -> String {
    let mut narration = Seamed::default();
    for token in read(reply, is_known) {
        if let Token::Prose(text) = token {
            narration.push(text);
        }
    }
    narration.into_text()
}

/// Also checks that nothing once shown is taken back without a restart.
fn of_chunks<'a>(chunks: impl IntoIterator<Item = &'a str>) -> String {
    let mut narration = Narration::new(is_known);
    for chunk in chunks {
        let (shown, restarts) = (narration.text().to_owned(), narration.restarts());
        narration.push(chunk);
        assert!(narration.restarts() > restarts || narration.text().starts_with(&shown));
    }
    narration.finish();
    narration.text().to_owned()
}

fn characters(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|_| true)
}

fn shown_after(start: &str) -> String {
    let mut narration = Narration::new(is_known);
    characters(start).for_each(|character| narration.push(character));
    narration.text().to_owned()
}

#[test]
fn prose_shows_as_soon_as_it_is_sure() {
    for (start, shown) in [
        ("The gate cr", "The gate cr"),
        ("The gate. [sto", "The gate."),
        ("The gate. **[story: event=\"secret", "The gate."),
        ("The gate. **[story: event=\"a\"]** It", "The gate. It"),
        ("A [sign] and *more", "A [sign] and *more"),
        ("A <thi", "A"),
        ("A <think>secret</think> B", "A B"),
        ("A [story: a=\"no closing quote] B\nC.", "A B\nC."),
        ("A [story: a=1\nB [map: leave] C", "A [story: a=1\nB C"),
    ] {
        assert_eq!(shown_after(start), shown, "after {start}");
    }
}

#[test]
fn a_lone_closing_marker_takes_back_all_before_it() {
    let mut narration = Narration::new(is_known);
    narration.push("Hm, the thief.</thi");
    assert_eq!((narration.text(), narration.restarts()), ("Hm, the thief.", 0));
    narration.push("nk>\nDawn.");
    assert_eq!((narration.text(), narration.restarts()), ("Dawn.", 1));
}

#[test]
fn withheld_text_shows_only_once_it_is_known_not_to_be_reasoning() {
    for (ending, shown) in [("</think>Dawn.", "Dawn."), ("<think>x</think> Dawn.", "Hm. Dawn.")] {
        let mut narration = Narration::new(is_known).withheld();
        narration.push("Hm.");
        assert_eq!(narration.text(), "");
        narration.push(ending);
        assert_eq!(narration.text(), shown);
    }
    let mut narration = Narration::new(is_known).withheld();
    narration.push("Dawn.");
    narration.finish();
    assert_eq!(narration.text(), "Dawn.");
}

/// Reading all that is held again for each character would take minutes over each of these.
#[test]
fn a_long_reply_is_narrated_a_character_at_a_time() {
    for (start, unit) in [
        ("[story: a=\"", "x "),
        ("[", " "),
        ("```", "x"),
        ("", "*"),
        ("[map: leave]", " "),
        ("", "*[map: leave]"),
        ("[story: a=1\n", "x "),
        ("", "[story: "),
    ] {
        let reply = format!("{start}{}. The end.", unit.repeat((1 << 16) / unit.len()));
        let mut narration = Narration::new(is_known);
        characters(&reply).for_each(|character| narration.push(character));
        narration.finish();
        assert!(narration.text() == of_whole(&reply), "{start}{unit}");
    }
}

const PIECES: &[&str] = &[
    "[",
    "]",
    "story",
    "omen",
    ":",
    " ",
    " ",
    "a=",
    "b",
    "\"",
    "'",
    "“",
    "”",
    "\\",
    "{",
    "}",
    "*",
    "**",
    "_",
    "`",
    "```",
    "\n",
    "\n\n",
    "\r",
    "<think>",
    "</think>",
    "[THINK]",
    "[/THINK]",
    "<",
    "é",
    "葵",
    "[story:",
    "[story: a=\"",
    "\"]",
    "[map: leave]",
    "[omen: a=1]",
    ",",
    ".",
    "1",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: ProptestConfig::default().cases * 20, ..ProptestConfig::default() })]

    #[test]
    fn every_split_gives_the_narration_of_the_whole(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..24),
    ) {
        let reply = pieces.concat();
        let whole = of_whole(&reply);
        prop_assert_eq!(&of_chunks(characters(&reply)), &whole);
        prop_assert_eq!(&of_chunks(pieces), &whole);
        for (at, _) in reply.char_indices() {
            prop_assert_eq!(&of_chunks(<[_; 2]>::from(reply.split_at(at))), &whole, "at {}", at);
        }
    }
}

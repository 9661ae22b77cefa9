//! A GM's reply: its tags, their answers, and its narration as it streams.

#![no_main]

use loremesh_tags::{MAX_TAGS, Narration, Seamed, Tag, Token, read};

fn is_known(name: &str) -> bool {
    ["story", "map", "skill_check"].contains(&name)
}

/// What has been shown is taken back only by a restart.
fn streamed(reply: &str, chunk_length: usize) -> String {
    let mut narration = Narration::new(is_known);
    for chunk in reply.chars().collect::<Vec<_>>().chunks(chunk_length) {
        let (shown, restarts) = (narration.text().to_owned(), narration.restarts());
        narration.push(&String::from_iter(chunk));
        assert!(narration.restarts() > restarts || narration.text().starts_with(&shown));
    }
    narration.finish();
    narration.text().to_owned()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let reply = &*String::from_utf8_lossy(bytes);
    let (mut narration, mut tags, mut rest) = (Seamed::default(), 0, reply);
    for token in read(reply, is_known) {
        match token {
            Token::Prose(text) | Token::Reasoning(text) | Token::Emphasis(text) => {
                rest = rest.split_once(text).expect("the reply's own text, in its order").1;
                if matches!(token, Token::Prose(_)) {
                    narration.push(text);
                }
            }
            Token::Command(command) => {
                tags += 1;
                // Whatever a value holds, the answer that quotes it is one tag.
                let quoting = Tag::new(&command.name).with("said", &command.raw).accepted().text;
                let answer = read(&quoting, is_known);
                let is_one_tag = matches!(answer[..], [Token::Command(_) | Token::Flawed { .. }]);
                assert!(is_one_tag, "{quoting} reads as {answer:?}");
            }
            Token::Flawed { .. } => {}
        }
    }
    assert!(tags <= MAX_TAGS);
    for chunk_length in [1, 3, 11] {
        assert_eq!(streamed(reply, chunk_length), narration.text(), "by {chunk_length}");
    }
});

#[rustfmt::skip]
loremesh_fuzz::fuzz_pieces!(&[
    "[story: a=\"b\"]", "[story:", "[map: leave]", "[skill\\_check ", "[omen: a=1]", "[**story**:", "[", "]", "\\]",
    " a=", "\"", "\\\"", "'", "“", "”", "‘", "’", "{\"a\": [1]}", "*", "**", "_", "`", "```", "```json\n", "\n", "\n\n", "\r\n",
    "<think>", "</think>", "[THINK]", "[/THINK]", " ", "\u{a0}", "葵", "Dawn.",
]);

use proptest::prelude::*;

use crate::{Flaw, MAX_TAGS, Token, read};

fn tokens(reply: &str) -> Vec<Token<'_>> {
    read(reply, |name| ["story", "map"].contains(&name))
}

/// The reply with each tag as `<key=value|word>` or `<code>`, and hidden text left out.
fn outline(reply: &str) -> String {
    let show = |token| match token {
        Token::Prose(text) => text.to_owned(),
        Token::Reasoning(_) | Token::Emphasis(_) => String::new(),
        Token::Flawed { flaw, .. } => format!("<{}>", flaw.code()),
        Token::Command(command) => {
            let pairs = command.attributes.iter().map(|(key, value)| format!("{key}={value}"));
            format!("<{}>", pairs.chain(command.words).collect::<Vec<_>>().join("|"))
        }
    };
    tokens(reply).into_iter().map(show).collect()
}

fn assert_outlines(cases: &[(&str, &str)]) {
    for (reply, wanted) in cases {
        assert_eq!(outline(reply), *wanted, "in {reply}");
    }
}

#[test]
fn any_case_and_any_quotes_read_alike() {
    for tag in [
        r#"[STORY: Flag="Old Bell" ADD = "1"]"#,
        "[story:flag='Old Bell', add='1']",
        "[ story : flag=“Old Bell” add=‘1’ ]",
        r#"[story: flag=“Old Bell" add="1”]"#,
        r#"[story: flag=\"Old Bell\" add=\"1\"]"#,
        "[story: flag=Old Bell add=1]",
        "[story:\n  flag=Old Bell,\n  add=1\n]",
        r#"\[story: flag="Old Bell" add=1\]"#,
        r#"[**story:** flag=Old Bell add="1"\]"#,
        r#"[story flag="Old Bell" add="1"]"#,
        r#"[story: add="9" flag="Old Bell"add="1"]"#,
    ] {
        assert_eq!(outline(tag), "<add=1|flag=Old Bell>", "in {tag}");
    }
}

#[test]
fn quotes_and_brackets_inside_a_value_do_not_end_it() {
    assert_outlines(&[
        (r#"[story: a="see [page 4] first" b="1"]"#, "<a=see [page 4] first|b=1>"),
        (r#"[story: a="the \"old\" way" b="1"]"#, r#"<a=the "old" way|b=1>"#),
        (r#"[story: a="Jack "Red" Ash" b="1"]"#, r#"<a=Jack "Red" Ash|b=1>"#),
        ("[story: a='the Smiths' dog's bowl' b='1']", "<a=the Smiths' dog's bowl|b=1>"),
        (r#"[story: a="not [story: b="2"] yet"] End"#, r#"<a=not [story: b="2"] yet> End"#),
        (r#"[story: a="x ] y" b="[z"] End"#, "<a=x ] y|b=[z> End"),
        (r#"[story: a={"b": [1, "]"]} c=2] End"#, r#"<a={"b": [1, "]"]}|c=2> End"#),
        (r#"[story: a="" b= c=1]"#, "<a=|b=|c=1>"),
    ]);
}

#[test]
fn bare_words_are_kept_apart() {
    assert_outlines(&[
        ("[map: new\\_name=X\n  quietly]", "<new_name=X|quietly>"),
        (r#"[map: reveal name="X"]"#, "<name=X|reveal>"),
        (r#"[map: name="X" quietly] "Go," he says."#, r#"<name=X|quietly> "Go," he says."#),
        (r#"[map: name="X" quietly to="Y"]"#, "<name=X|to=Y|quietly>"),
    ]);
}

#[test]
fn a_broken_tag_does_not_sink_the_next() {
    assert_outlines(&[
        (r#"[story: a="1] He says "hi". [story: b="2"]"#, r#"<a=1> He says "hi". <b=2>"#),
        (r#"[story: a="1] On. [story: b="2"]"#, "<a=1> On. <b=2>"),
        (r#"[story: a="1 [story: b="2"] On."#, r#"[story: a="1 <b=2> On."#),
        (r#"[story: a="1" On. [story: b="2"]"#, r#"[story: a="1" On. <b=2>"#),
        (r#"[omen: {"a": [story: b="2"]"#, r#"[omen: {"a": <b=2>"#),
    ]);
}

#[test]
fn only_a_structured_body_makes_an_unknown_name_a_tag() {
    assert_outlines(&[
        (
            r#"[omen: kind="dark"] [stash: {"a":[[1],[2]]}] [list: ["a"]]"#,
            "<unknown-tag> <unknown-tag> <unknown-tag>",
        ),
        (
            "[sic] [Aside: it is out] [state: combat] [12:30]",
            "[sic] [Aside: it is out] [state: combat] [12:30]",
        ),
        ("[see x=1] [story] [so", "[see x=1] [story] [so"),
        ("[Aside: then [story: a=1] so]", "[Aside: then <a=1> so]"),
    ]);
}

#[test]
fn a_tag_that_never_closes_is_truncated_and_spares_the_prose_after_it() {
    assert_outlines(&[
        (r#"Then [story: a="1" b="2"#, "Then <truncated>"),
        ("Then [story:", "Then <truncated>"),
        ("Then **[story", "Then <truncated>"),
        (
            "[story: a=Rope\n\nHe looks up.\n\nHe grins :]",
            "<truncated>\n\nHe looks up.\n\nHe grins :]",
        ),
        ("[story: a=\"1\"\r\nHe roars.\r\nAnd you?", "<truncated>\r\nHe roars.\r\nAnd you?"),
        ("[story: a=\"1\n\nHe says \"no\" twice.", "<truncated>\n\nHe says \"no\" twice."),
        ("[story: a=1\n\nThe tale goes on.", "<truncated>\n\nThe tale goes on."),
    ]);
}

#[test]
fn emphasis_round_tags_leaves_with_them() {
    assert_outlines(&[
        ("A **[story: a=1]** B `[story: a=2]`.", "A <a=1> B <a=2>."),
        ("**[story: a=1]** *[story: a=2]*", "<a=1> <a=2>"),
        ("A *_[story: a=1] [story: a=2]_* *B*", "A <a=1> <a=2> *B*"),
        ("A\n```text\n[story: a=1]\n```\nB", "A\n<a=1>\nB"),
        ("*sighs*[story: a=1]*leaves*", "*sighs*<a=1>*leaves*"),
    ]);
}

#[test]
fn reasoning_hides_its_tags() {
    assert_outlines(&[
        ("A<think>[story: a=1]</think>B[THINK]x[/THINK]C", "ABC"),
        ("[story: a=1] hm</THINK>B [story: a=2]", "B <a=2>"),
        ("A <think>never closed [story: a=1]", "A "),
    ]);
}

#[test]
fn tags_past_a_limit_are_refused_alone() {
    let body = |length: usize| format!("[story: a={}] [story: b=1]", "x".repeat(length - 2));
    assert!(outline(&body(1500)).starts_with("<a=x"));
    assert_eq!(outline(&body(1501)), "<limit> <b=1>");

    let many = "[story: a=1]".repeat(MAX_TAGS + 1);
    let many = tokens(&many);
    assert!(matches!(many[MAX_TAGS - 1], Token::Command(_)));
    assert!(matches!(many[MAX_TAGS], Token::Flawed { flaw: Flaw::TooMany, .. }));
}

/// A quadratic reader would take hours over each of these.
#[test]
fn a_megabyte_of_openers_is_read_to_its_last_tag() {
    for unit in [
        "[story: ",
        "[story: a=\"",
        "[story: a='] ",
        "[a:{\"",
        "[",
        "[story: a=\"[b:]",
        "' ",
        "</think>",
    ] {
        let reply = format!("{}\n[story: b=2]", unit.repeat((1 << 20) / unit.len()));
        let last = tokens(&reply).pop().unwrap();
        assert!(!matches!(last, Token::Prose(_)), "after {unit}");
    }
}

proptest! {
    #[test]
    fn text_with_no_tag_comes_back_whole(
        pieces in prop::collection::vec(prop::sample::select(vec![
            "[", "]", "story", ":", " ", "a=", "\"", "'", "“", "”", "\\", "{", "}", "*", "```", "\n",
            "<think>", "</think>", "é", "葵", "[story:", ",",
        ]), 0..40),
    ) {
        let reply = pieces.concat();
        let texts: Option<String> = tokens(&reply).into_iter().map(|token| match token {
            Token::Prose(text) | Token::Reasoning(text) | Token::Emphasis(text) => Some(text),
            Token::Command(_) | Token::Flawed { .. } => None,
        }).collect();
        prop_assert!(texts.is_none_or(|texts| texts == reply));
    }
}

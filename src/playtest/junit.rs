//! A run's results in JUnit's XML, which CI systems read.

use std::time::Duration;

/// How one playtest went.
pub struct Case {
    pub file: String,
    pub title: Option<String>,
    pub took: Duration,
    pub failure: Option<String>,
}

pub fn report(cases: &[Case]) -> String {
    let failures = cases.iter().filter(|case| case.failure.is_some()).count();
    let seconds = cases.iter().map(|case| case.took).sum::<Duration>().as_secs_f64();
    let counts = format!(r#"tests="{}" failures="{failures}" time="{seconds:.3}""#, cases.len());
    let cases = cases.iter().map(|Case { file, title, took, failure }| {
        let (name, file, seconds) =
            (escape(title.as_ref().unwrap_or(file)), escape(file), took.as_secs_f64());
        let failure = failure.as_ref().map(|why| {
            let first = escape(why.lines().next().unwrap_or_default());
            format!(r#"<failure message="{first}">{}</failure>"#, escape(why))
        });
        let keys = format!(r#"name="{name}" classname="{file}" file="{file}" time="{seconds:.3}""#);
        format!("    <testcase {keys}>{}</testcase>\n", failure.unwrap_or_default())
    });
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  \
         <testsuite name=\"playtests\" {counts}>\n{}  </testsuite>\n</testsuites>\n",
        cases.collect::<String>()
    )
}

/// XML has no way at all to write most control characters.
fn escape(text: &str) -> String {
    let escape = |letter| match letter {
        '<' | '>' | '&' | '"' => format!("&#{};", u32::from(letter)),
        '\0'..='\u{8}' | '\u{b}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}'.to_string(),
        _ => letter.to_string(),
    };
    text.chars().map(escape).collect()
}

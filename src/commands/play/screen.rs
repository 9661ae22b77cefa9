//! All that `play` prints goes through here, so that nobody's text can steer the terminal.

use std::io::{self, IsTerminal, Write};

use console::{Style, Term, measure_text_width};

const WIDEST_LINE: usize = 100;
/// A longer run with no space, as Chinese has, is shown before it ends and may be broken.
const WIDEST_WORD: usize = 24;

#[derive(Clone, Copy)]
pub enum Tone {
    Plain,
    Heading,
    /// What the engine did: a check, a gift.
    Engine,
    Aside,
    Alarm,
}

impl Tone {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Heading => Style::new().bold(),
            Self::Engine => Style::new().cyan(),
            Self::Aside => Style::new().dim(),
            Self::Alarm => Style::new().red(),
        }
    }
}

/// Standard output, wrapped at words if it is a terminal.
#[derive(Default)]
pub struct Screen {
    column: usize,
    spaces: usize,
    /// The word that is still arriving.
    word: String,
    /// Whether the last line was a blank one.
    is_spaced: bool,
}

impl Screen {
    /// Goes on with the present line.
    pub fn write(&mut self, tone: Tone, text: &str) -> io::Result<()> {
        let width = Term::stdout().size_checked().map(|(_, columns)| usize::from(columns));
        let width = width.map_or(usize::MAX, |width| width.min(WIDEST_LINE));
        let shown = self.wrap(text, width);
        let mut out = io::stdout().lock();
        if !shown.is_empty() {
            write!(out, "{}", tone.style().apply_to(shown))?;
        }
        out.flush()
    }

    pub fn line(&mut self, tone: Tone, text: &str) -> io::Result<()> {
        self.end_line()?;
        self.write(tone, &format!("{text}\n"))
    }

    /// A line with a blank one before it.
    pub fn paragraph(&mut self, tone: Tone, text: &str) -> io::Result<()> {
        self.gap()?;
        self.line(tone, text)
    }

    /// Leaves one blank line.
    pub fn gap(&mut self) -> io::Result<()> {
        self.end_line()?;
        self.write(Tone::Plain, if self.is_spaced { "" } else { "\n" })
    }

    pub fn prompt(&mut self) -> io::Result<()> {
        self.gap()?;
        write!(io::stdout(), "{}", Tone::Heading.style().apply_to("> "))?;
        io::stdout().flush()
    }

    /// Ends the prompt's line. A terminal has already shown what was typed.
    pub fn answered(&mut self, line: Option<&str>) -> io::Result<()> {
        if line.is_none() || !io::stdin().is_terminal() {
            self.line(Tone::Plain, line.unwrap_or_default())?;
        }
        self.is_spaced = false;
        Ok(())
    }

    fn end_line(&mut self) -> io::Result<()> {
        let is_begun = self.column > 0 || !self.word.is_empty();
        self.write(Tone::Plain, if is_begun { "\n" } else { "" })
    }

    fn wrap(&mut self, text: &str, width: usize) -> String {
        let mut shown = String::new();
        for character in text.chars() {
            match character {
                '\n' | '\u{2028}' | '\u{2029}' => {
                    self.end_word(&mut shown, width);
                    shown.push('\n');
                    (self.is_spaced, self.column, self.spaces) = (self.column == 0, 0, 0);
                }
                ' ' | '\t' => {
                    self.end_word(&mut shown, width);
                    self.spaces += 1;
                }
                // Control codes, and the marks that override the direction of what follows.
                '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {}
                _ if character.is_control() => {}
                _ => {
                    self.word.push(character);
                    if self.word.chars().count() >= WIDEST_WORD {
                        self.end_word(&mut shown, width);
                    }
                }
            }
        }
        shown
    }

    fn end_word(&mut self, shown: &mut String, width: usize) {
        if self.word.is_empty() {
            return;
        }
        let length = measure_text_width(&self.word);
        if self.column > 0 && self.column + self.spaces + length > width {
            shown.push('\n');
            (self.column, self.spaces) = (0, 0);
        }
        shown.extend(std::iter::repeat_n(' ', self.spaces).chain(self.word.drain(..)));
        (self.column, self.spaces) = (self.column + self.spaces + length, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(chunks: &[&str]) -> String {
        let mut screen = Screen::default();
        chunks.iter().map(|chunk| screen.wrap(chunk, 12)).collect()
    }

    #[test]
    fn lines_break_between_words_wherever_the_chunks_end() {
        assert_eq!(
            shown(&["The gate cr", "eaks open.\n\n  葵の ", "門が開いた\n"]),
            "The gate\ncreaks open.\n\n  葵の\n門が開いた\n"
        );
    }

    #[test]
    fn no_control_code_gets_through() {
        assert_eq!(shown(&["a\u{1b}", "[2J\u{7}\r\u{8}\u{9b}\u{202e}b\n"]), "a[2Jb\n");
    }
}

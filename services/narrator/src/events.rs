//! Cuts a body into the data of its server-sent events.

/// A body is server-sent events or, from an endpoint that does not stream, one JSON object.
#[derive(Default)]
pub(crate) struct Events {
    line: Vec<u8>,
    after_return: bool,
    /// The data of the event that is being read.
    data: String,
    is_bare_json: bool,
    has_events: bool,
}

impl Events {
    /// How many bytes wait for the end of their event.
    pub fn held(&self) -> usize {
        self.line.len() + self.data.len()
    }

    /// The data of each event that `bytes` completes.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<String> {
        let mut events = Vec::new();
        for &byte in bytes {
            match byte {
                b'\n' if self.after_return => {}
                b'\n' | b'\r' => events.extend(self.end_line()),
                _ => self.line.push(byte),
            }
            self.after_return = byte == b'\r';
        }
        events
    }

    /// The data of a last event that no blank line ended.
    pub fn finish(&mut self) -> Option<String> {
        self.end_line().or_else(|| self.end_event())
    }

    fn end_line(&mut self) -> Option<String> {
        let bytes = std::mem::take(&mut self.line);
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}');
        self.is_bare_json |= !self.has_events && line.trim_start().starts_with('{');
        if self.is_bare_json {
            self.data.push_str(line);
            return None;
        }
        match line.split_once(':') {
            _ if line.is_empty() => return self.end_event(),
            Some(("data", data)) => self.data.extend([data, "\n"]),
            // Some builds of llama.cpp report an error in a field of their own.
            Some(("error", error)) => self.data = format!("{{\"error\":{error}}}"),
            _ => return None,
        }
        self.has_events = true;
        None
    }

    fn end_event(&mut self) -> Option<String> {
        Some(std::mem::take(&mut self.data).trim().to_owned()).filter(|data| !data.is_empty())
    }
}

//! Tells images and sounds by their first bytes.

/// What a file is wanted as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Medium {
    Image,
    Sound,
}

impl Medium {
    /// Small enough to travel in one message.
    pub fn most_bytes(self) -> usize {
        match self {
            Self::Image => 8 << 20,
            Self::Sound => 15 << 20,
        }
    }

    pub(super) fn formats(self) -> &'static str {
        match self {
            Self::Image => "a PNG, WebP, JPEG or GIF image",
            Self::Sound => "an Ogg, MP3, M4A, FLAC or WAV sound",
        }
    }
}

/// What a file is, if it is of a format that a pack may hold. None of them can run a script.
pub(crate) fn media_type(content: &[u8]) -> Option<(Medium, &'static str)> {
    let has = |offset: usize, mark: &[u8]| content.get(offset..offset + mark.len()) == Some(mark);
    // FF FE is the byte-order mark of a text, not the start of an MPEG frame.
    let is_mpeg_frame = matches!(content, [0xff, second, ..] if second & 0xe6 == 0xe2);
    let formats = [
        (has(0, b"\x89PNG\r\n\x1a\n"), Medium::Image, "image/png"),
        (has(0, b"\xff\xd8\xff"), Medium::Image, "image/jpeg"),
        (has(0, b"GIF87a") || has(0, b"GIF89a"), Medium::Image, "image/gif"),
        (has(0, b"RIFF") && has(8, b"WEBP"), Medium::Image, "image/webp"),
        (has(0, b"RIFF") && has(8, b"WAVE"), Medium::Sound, "audio/wav"),
        (has(0, b"OggS"), Medium::Sound, "audio/ogg"),
        (has(0, b"fLaC"), Medium::Sound, "audio/flac"),
        (has(0, b"ID3") || is_mpeg_frame, Medium::Sound, "audio/mpeg"),
        (
            has(4, b"ftypM4A") || has(4, b"ftypmp4") || has(4, b"ftypisom"),
            Medium::Sound,
            "audio/mp4",
        ),
    ];
    formats.into_iter().find_map(|(fits, medium, name)| fits.then_some((medium, name)))
}

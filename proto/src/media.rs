//! Conveniences for the messages that name a game's documents and media.

use crate::catalog::v1::{BundlePiece, Media, MediaFile, Pins};

impl Media {
    /// Every image and sound. One that has several uses comes up for each.
    pub fn files(&self) -> impl Iterator<Item = &MediaFile> {
        let people = self.people.values().flat_map(|likeness| {
            likeness.portrait.iter().chain(likeness.expressions.values()).chain(&likeness.sprite)
        });
        people.chain(self.backgrounds.values()).chain(self.music.values().flat_map(|it| &it.file))
    }

    /// The image or the sound with this digest.
    pub fn file(&self, digest: &str) -> Option<&MediaFile> {
        self.files().find(|file| file.digest == digest)
    }
}

impl Pins {
    /// The digest of each document.
    pub fn digests(&self) -> impl Iterator<Item = &String> {
        let rules = self.ruleset.iter().flat_map(|it| it.layer_files.iter().chain([&it.digest]));
        let Self {
            world_digest, story_digest, people_digest, overlay_digest, media_digest, ..
        } = self;
        let others = [world_digest, story_digest, people_digest, overlay_digest, media_digest];
        rules.chain(others).filter(|digest| !digest.is_empty())
    }
}

impl BundlePiece {
    /// The memory that it takes, which even an empty one does.
    pub fn weight(&self) -> usize {
        size_of::<Self>() + self.digest.len() + self.language.len() + self.chunk.len()
    }
}

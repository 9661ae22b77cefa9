//! Showing a view in a reader's language, by the translations that the catalog keeps.

use std::collections::{BTreeMap, BTreeSet};

use loremesh_diagnostics::Code;
use loremesh_proto::catalog::v1::TranslateTextsRequest;
use loremesh_proto::catalog::v1::catalog_service_client::CatalogServiceClient;
use loremesh_proto::rules::v1::Locale;
use loremesh_proto::shown::Shown;

use crate::limits::MESSAGE_BYTES;
use crate::{Error, Peer, Result};

/// Translates views after the rules have made them, so that no language can reach play.
#[derive(Clone)]
pub struct Translator(CatalogServiceClient<Peer>);

impl Translator {
    /// Asks this catalog.
    pub fn new(catalog: Peer) -> Self {
        Self(CatalogServiceClient::new(catalog).max_decoding_message_size(MESSAGE_BYTES))
    }

    /// Translates a view of this ruleset version in place. An empty language is the library's own.
    ///
    /// A game outlives its ruleset's place in the library. It then reads by the version that is
    /// there now, or else in English, as it does while the catalog is away.
    pub async fn translate(
        &self,
        view: &mut impl Shown,
        (ruleset_id, version): (&str, u32),
        language: &str,
    ) -> Result<Locale> {
        let mut texts = Vec::new();
        view.gather(&mut texts);
        if language != "en" && !ruleset_id.is_empty() {
            let english: BTreeSet<_> = texts.iter().map(|text| text.to_string()).collect();
            for version in [version, 0] {
                let request = TranslateTextsRequest {
                    ruleset_id: ruleset_id.to_owned(),
                    version,
                    language: language.to_owned(),
                    texts: english.iter().cloned().collect(),
                };
                let answer =
                    match self.0.clone().translate_texts(request).await.map_err(Error::from) {
                        Ok(answer) => answer.into_inner(),
                        Err(error) if error.code() == Some(Code::UnknownDocument) => continue,
                        Err(error) if error.code() == Some(Code::Unavailable) => break,
                        Err(error) => return Err(error),
                    };
                let shown: BTreeMap<_, _> = english.into_iter().zip(answer.texts).collect();
                for text in texts {
                    if let Some(translated) = shown.get(text) {
                        text.clone_from(translated);
                    }
                }
                view.compose();
                return Ok(answer.locale.unwrap_or_default());
            }
        }
        Ok(Locale { language: String::new(), direction: "ltr".into() })
    }
}

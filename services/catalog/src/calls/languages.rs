//! The library's languages, and reading a ruleset in one of them.

use std::collections::BTreeMap;

use loremesh_diagnostics::Code;
use loremesh_packages_engine::{Direction, Glossary, Language, Translation};
use loremesh_proto::catalog::v1::*;
use loremesh_proto::rules::v1::Locale;
use loremesh_runtime::{Error, Result, off_thread};

use crate::store::Readers;
use crate::{Catalog, Kind};

const MOST_OTHER_LANGUAGES: usize = 16;

impl Catalog {
    pub(crate) async fn get_languages(
        &self,
        _: GetLanguagesRequest,
    ) -> Result<GetLanguagesResponse> {
        Ok(GetLanguagesResponse { languages: Some(self.store.readers().await?.into()) })
    }

    pub(crate) async fn set_languages(
        &self,
        request: SetLanguagesRequest,
    ) -> Result<SetLanguagesResponse> {
        let main = optional_language(&request.language)?;
        let others = request.others.map(|others| other_languages(&others.codes)).transpose()?;
        self.store.set_readers(main.as_ref(), others.as_deref()).await?;
        let readers = self.store.readers().await?;
        let installs = self.store.installs().await?;
        let packs = self.update_packs(&installs, &readers, BTreeMap::new()).await?;
        Ok(SetLanguagesResponse { languages: Some(readers.into()), packs })
    }

    pub(crate) async fn get_strings(
        &self,
        request: GetStringsRequest,
    ) -> Result<GetStringsResponse> {
        let reader = self.reader(&request.language).await?;
        let ruleset = self.find(&request.ruleset_id, request.version, Kind::Ruleset).await?;
        let glossary = self.glossary(&ruleset.card, &reader).await?;
        off_thread(move || {
            let pairs = glossary.0.iter().rev().flat_map(|it| it.ruleset.clone());
            GetStringsResponse { locale: Some(locale(&glossary)), strings: pairs.collect() }
        })
        .await
    }

    pub(crate) async fn translate_texts(
        &self,
        request: TranslateTextsRequest,
    ) -> Result<TranslateTextsResponse> {
        let reader = self.reader(&request.language).await?;
        let ruleset = self.find(&request.ruleset_id, request.version, Kind::Ruleset).await?;
        let glossary = self.glossary(&ruleset.card, &reader).await?;
        let locale = Some(locale(&glossary));
        let texts = off_thread(move || glossary.translate_all(&request.texts)).await??;
        Ok(TranslateTextsResponse { locale, texts })
    }

    /// The language that a read names, or else the library's.
    pub(super) async fn reader(&self, code: &str) -> Result<Language> {
        match optional_language(code)? {
            Some(language) => Ok(language),
            None => Ok(self.store.readers().await?.main),
        }
    }

    /// Shows a ruleset's name and layers in a reader's language.
    pub(super) async fn translate_card(
        &self,
        card: &mut Document,
        reader: &Language,
    ) -> Result<()> {
        if card.kind == Kind::Ruleset.as_str() {
            let glossary = self.glossary(card, reader).await?;
            let layers = card.layers.iter_mut().flat_map(|it| [&mut it.label, &mut it.summary]);
            for text in layers.chain([&mut card.name]) {
                *text = glossary.translate(text);
            }
            card.locale = Some(locale(&glossary));
        }
        Ok(())
    }

    pub(super) async fn glossary(&self, ruleset: &Document, reader: &Language) -> Result<Glossary> {
        let (candidates, mut glossary) = (reader.candidates(), Glossary::default());
        if candidates.is_empty() {
            return Ok(glossary);
        }
        let held = self.store.translations(ruleset).await?;
        for held in candidates.iter().filter_map(|code| held.iter().find(|it| it.language == *code))
        {
            let load = async {
                let content = self.store.translation(ruleset, held).await?;
                let content =
                    content.ok_or_else(|| Error::new(Code::UnknownDocument, "replaced"))?;
                off_thread(move || Ok((Translation::load(&content)?, content.len()))).await?
            };
            match self.translations.get(held.digest.clone(), load).await {
                // A change of language removed it between the two reads.
                Err(error) if error.code() == Some(Code::UnknownDocument) => {}
                loaded => glossary.0.push(loaded?),
            }
        }
        Ok(glossary)
    }
}

fn locale(glossary: &Glossary) -> Locale {
    let best = glossary.0.first();
    Locale {
        language: best.map(|it| it.language().to_string()).unwrap_or_default(),
        direction: best.map_or(Direction::Ltr, |it| it.direction()).as_str().to_owned(),
    }
}

fn language(code: &str) -> Result<Language> {
    code.parse().map_err(|fault: String| Error::new(Code::InvalidArgument, fault))
}

pub(super) fn optional_language(code: &str) -> Result<Option<Language>> {
    if code.is_empty() { Ok(None) } else { language(code).map(Some) }
}

fn other_languages(codes: &[String]) -> Result<Vec<Language>> {
    if codes.len() > MOST_OTHER_LANGUAGES {
        let message = format!("a library keeps {MOST_OTHER_LANGUAGES} other languages at most");
        return Err(Error::new(Code::Limit, message));
    }
    let mut languages = codes.iter().map(|code| language(code)).collect::<Result<Vec<_>>>()?;
    languages.sort();
    languages.dedup();
    Ok(languages)
}

impl From<Readers> for Languages {
    fn from(readers: Readers) -> Self {
        let others = readers.all().skip(1).map(Language::to_string).collect();
        Self { language: readers.main.to_string(), others }
    }
}

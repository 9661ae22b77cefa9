//! The public calls on a ruleset in the catalog.

use std::sync::Arc;

use loremesh_diagnostics::Code;
use loremesh_proto::catalog::v1::PinSetupRequest;
use loremesh_proto::catalog::v1::content_service_client::ContentServiceClient;
use loremesh_proto::rules::v1::rules_service_server::RulesService;
use loremesh_proto::rules::v1::*;
use loremesh_proto::turn::v1::RulesetPin;
use loremesh_rules_engine::{Rulebook, layers};
use loremesh_runtime::{Error, Peer, Result, Translator, off_thread, serve_calls};

use crate::Rulebooks;

pub(crate) struct Rulesets {
    pub catalog: ContentServiceClient<Peer>,
    pub translator: Translator,
    pub rulebooks: Arc<Rulebooks>,
}

serve_calls! {
    RulesService, Rulesets,
    list_layers(ListLayersRequest) -> ListLayersResponse;
    diff_layers(DiffLayersRequest) -> DiffLayersResponse;
}

impl Rulesets {
    async fn list_layers(&self, request: ListLayersRequest) -> Result<ListLayersResponse> {
        let ruleset = (request.ruleset_id.as_str(), request.ruleset_version);
        let pin = self.pin(ruleset, Vec::new()).await?;
        let mut layers = layers::infos(&self.book(&pin).await?.rules().layers);
        let locale = self.translator.translate(&mut layers, ruleset, &request.language).await?;
        Ok(ListLayersResponse { layers, locale: Some(locale) })
    }

    async fn diff_layers(&self, request: DiffLayersRequest) -> Result<DiffLayersResponse> {
        let ruleset = (request.ruleset_id.as_str(), request.ruleset_version);
        let pin = self.pin(ruleset, request.layers).await?;
        let bare = RulesetPin { digest: pin.digest.clone(), ..RulesetPin::default() };
        let (base, layered) = tokio::try_join!(self.book(&bare), self.book(&pin))?;
        let mut diff = off_thread(move || layers::diff(&base, &layered)).await?;
        let locale = self.translator.translate(&mut diff, ruleset, &request.language).await?;
        Ok(DiffLayersResponse { diff: Some(diff), locale: Some(locale) })
    }

    /// Pins a ruleset and its layers as a new game would, and as strictly.
    async fn pin(
        &self,
        (ruleset_id, ruleset_version): (&str, u32),
        layers: Vec<String>,
    ) -> Result<RulesetPin> {
        let ruleset_id = ruleset_id.to_owned();
        let request = PinSetupRequest { ruleset_id, ruleset_version, layers, ..Default::default() };
        let pin = self.catalog.clone().pin_setup(request).await?.into_inner().ruleset;
        let pin = pin.ok_or_else(no_ruleset)?;
        self.rulebooks.check_choice(&pin).await?;
        Ok(pin)
    }

    async fn book(&self, pin: &RulesetPin) -> Result<Arc<Rulebook>> {
        self.rulebooks.get(Some(pin)).await?.ok_or_else(no_ruleset)
    }
}

fn no_ruleset() -> Error {
    Error::new(Code::InvalidArgument, "ruleset_id is required")
}

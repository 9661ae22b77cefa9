//! The rules service: the rules engine, with merged rulesets cached in process and then in Redis.

mod packs;
mod public;
mod rulebooks;
mod shared_cache;

use std::sync::Arc;

use loremesh_proto::catalog::v1::content_service_client::ContentServiceClient;
use loremesh_proto::rules::v1::rules_evaluator_service_server::{
    RulesEvaluatorService, RulesEvaluatorServiceServer,
};
use loremesh_proto::rules::v1::rules_service_server::RulesServiceServer;
use loremesh_proto::rules::v1::*;
use loremesh_rules_engine::{self as engine, Pack};
use loremesh_runtime::{
    Contents, Exposure, Peer, Readiness, Result, Translator, limits, node, serve_calls,
};
use tonic::service::Routes;

use crate::packs::Packs;
use crate::public::Rulesets;
pub use crate::rulebooks::Rulebooks;
pub use crate::shared_cache::SharedCache;

/// Makes the service. It is ready without Redis, which only saves it work.
pub fn start(catalog: Peer, shared: Option<SharedCache>) -> axum::Router {
    let evaluator = Evaluator {
        rulebooks: Arc::new(Rulebooks::new(catalog.clone(), shared)),
        packs: Packs::new(Contents::new(catalog.clone())),
    };
    let rulesets = Rulesets {
        translator: Translator::new(catalog.clone()),
        catalog: ContentServiceClient::new(catalog),
        rulebooks: Arc::clone(&evaluator.rulebooks),
    };
    let routes = Routes::new(
        RulesEvaluatorServiceServer::new(evaluator)
            .max_decoding_message_size(limits::MESSAGE_BYTES),
    )
    .add_service(
        RulesServiceServer::new(rulesets).max_decoding_message_size(limits::MESSAGE_BYTES),
    );
    node("rules", Exposure::Internal, routes.into_axum_router(), Readiness::always())
}

struct Evaluator {
    rulebooks: Arc<Rulebooks>,
    packs: Packs,
}

serve_calls! {
    RulesEvaluatorService, Evaluator,
    start(StartRequest) -> StartResponse;
    apply(ApplyRequest) -> ApplyResponse;
    edit_party(EditPartyRequest) -> EditPartyResponse;
    absorb(AbsorbRequest) -> AbsorbResponse;
    read_sheet(ReadSheetRequest) -> ReadSheetResponse;
    list_entries(ListEntriesRequest) -> ListEntriesResponse;
    compare(CompareRequest) -> CompareResponse;
    describe(DescribeRequest) -> DescribeResponse;
    describe_market(DescribeMarketRequest) -> DescribeMarketResponse;
    describe_fight(DescribeFightRequest) -> DescribeFightResponse;
}

impl Evaluator {
    async fn start(&self, request: StartRequest) -> Result<StartResponse> {
        if let Some(pin) = &request.ruleset {
            self.rulebooks.check_choice(pin).await?;
        }
        let book = self.rulebooks.get(request.ruleset.as_ref()).await?;
        let people = self.packs.people.get(&request.people_digest).await?;
        let pack = Pack { people: people.as_deref(), overlay: None };
        Ok(engine::start(book.as_deref(), pack, request)?)
    }

    async fn apply(&self, request: ApplyRequest) -> Result<ApplyResponse> {
        let book = self.rulebooks.get(request.ruleset.as_ref()).await?;
        let people = self.packs.people.get(&request.people_digest).await?;
        let overlay = self.packs.overlays.get(&request.overlay_digest).await?;
        let pack = Pack { people: people.as_deref(), overlay: overlay.as_deref() };
        Ok(engine::apply(book.as_deref(), pack, request)?)
    }

    async fn edit_party(&self, request: EditPartyRequest) -> Result<EditPartyResponse> {
        Ok(engine::edit_party(
            self.rulebooks.get(request.ruleset.as_ref()).await?.as_deref(),
            request,
        )?)
    }

    async fn absorb(&self, request: AbsorbRequest) -> Result<AbsorbResponse> {
        Ok(engine::absorb(self.rulebooks.get(request.ruleset.as_ref()).await?.as_deref(), request)?)
    }

    async fn read_sheet(&self, request: ReadSheetRequest) -> Result<ReadSheetResponse> {
        Ok(engine::read_sheet(
            self.rulebooks.get(request.ruleset.as_ref()).await?.as_deref(),
            request,
        )?)
    }

    async fn list_entries(&self, request: ListEntriesRequest) -> Result<ListEntriesResponse> {
        Ok(engine::list_entries(
            self.rulebooks.get(request.ruleset.as_ref()).await?.as_deref(),
            request,
        )?)
    }

    async fn compare(&self, request: CompareRequest) -> Result<CompareResponse> {
        let old = self.rulebooks.get(request.old.as_ref()).await?;
        let new = self.rulebooks.get(request.new.as_ref()).await?;
        Ok(engine::compare(old.as_deref(), new.as_deref(), request)?)
    }

    async fn describe_market(
        &self,
        request: DescribeMarketRequest,
    ) -> Result<DescribeMarketResponse> {
        let book = self.rulebooks.get(request.ruleset.as_ref()).await?;
        Ok(engine::describe_market(book.as_deref(), request)?)
    }

    async fn describe_fight(&self, request: DescribeFightRequest) -> Result<DescribeFightResponse> {
        let book = self.rulebooks.get(request.ruleset.as_ref()).await?;
        Ok(engine::describe_fight(book.as_deref(), request)?)
    }

    async fn describe(&self, request: DescribeRequest) -> Result<DescribeResponse> {
        Ok(engine::describe(
            self.rulebooks.get(request.ruleset.as_ref()).await?.as_deref(),
            request,
        )?)
    }
}

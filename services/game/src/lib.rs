//! The game service: everything played.
//!
//! It keeps each game as a tree of entries, and routes a turn through the three evaluators. It
//! knows no game rules, and it alone writes play: once per change, in one transaction.

mod archive;
mod calls;
mod detached;
mod edits;
mod evaluators;
mod moves;
mod narrator;
mod store;
mod turn;
mod watch;

use std::sync::{Arc, Weak};

use anyhow::Context;
use futures_util::stream::BoxStream;
use loremesh_proto::catalog::v1::Media;
use loremesh_proto::catalog::v1::catalog_service_client::CatalogServiceClient;
use loremesh_proto::catalog::v1::content_service_client::ContentServiceClient;
use loremesh_proto::game::v1::game_service_server::{GameService, GameServiceServer};
use loremesh_proto::game::v1::*;
use loremesh_runtime::{
    Cache, Contents, Error, Exposure, Peer, Readiness, Translator, limits, node, serve_calls,
    settings,
};
use loremesh_store::{Db, Location};
use tonic::service::Routes;
use tonic::{Request, Response, Status, Streaming};

pub use crate::archive::{Line, LineEntry};
use crate::evaluators::Evaluators;
use crate::narrator::Narrator;
pub use crate::store::SCHEMA;
use crate::store::Store;
use crate::watch::Feeds;

/// The services that this one calls.
#[derive(Clone)]
pub struct Peers {
    pub catalog: Peer,
    pub rules: Peer,
    pub story: Peer,
    pub world: Peer,
}

struct Games {
    store: Store,
    catalog: ContentServiceClient<Peer>,
    contents: Contents,
    /// By digest.
    media: Cache<String, Media>,
    translator: Translator,
    evaluators: Evaluators,
    library: CatalogServiceClient<Peer>,
    narrator: Narrator,
    feeds: Feeds,
    this: Weak<Self>,
}

impl Games {
    /// The service, for work that outlives a call.
    fn shared(&self) -> Result<Arc<Self>, Error> {
        self.this.upgrade().ok_or_else(|| Error::internal("the game service has been dropped"))
    }
}

/// Opens the game database, and makes the service.
pub async fn start(
    location: &Location,
    peers: Peers,
    narrator: &settings::Narrator,
) -> anyhow::Result<axum::Router> {
    let narrator = Narrator::new(narrator)?;
    let db = Db::open(location, &store::SCHEMA).await;
    let db = db.with_context(|| format!("games cannot be kept in {location}"))?;
    let store = Store::new(db.clone());
    tokio::spawn(store.clone().sweep_for_ever());
    let games = Arc::new_cyclic(|this| Games {
        store,
        library: CatalogServiceClient::new(peers.catalog.clone())
            .max_decoding_message_size(limits::MESSAGE_BYTES),
        narrator,
        feeds: Feeds::default(),
        this: this.clone(),
        catalog: ContentServiceClient::new(peers.catalog.clone())
            .max_decoding_message_size(limits::MESSAGE_BYTES),
        translator: Translator::new(peers.catalog.clone()),
        contents: Contents::new(peers.catalog),
        media: Cache::default(),
        evaluators: Evaluators::new(peers.rules, peers.story, peers.world),
    });
    let routes = Routes::new(
        GameServiceServer::from_arc(games).max_decoding_message_size(limits::MESSAGE_BYTES),
    );
    Ok(node(
        "game",
        Exposure::Internal,
        routes.into_axum_router(),
        Readiness::always().with_database(db),
    ))
}

serve_calls! {
    GameService, Games,
    create_game(CreateGameRequest) -> CreateGameResponse;
    get_game(GetGameRequest) -> GetGameResponse;
    list_games(ListGamesRequest) -> ListGamesResponse;
    delete_game(DeleteGameRequest) -> DeleteGameResponse;
    get_media(GetMediaRequest) -> GetMediaResponse;
    get_media_file(GetMediaFileRequest) -> GetMediaFileResponse;
    get_party(GetPartyRequest) -> GetPartyResponse;
    add_member(AddMemberRequest) -> AddMemberResponse;
    edit_member(EditMemberRequest) -> EditMemberResponse;
    remove_member(RemoveMemberRequest) -> RemoveMemberResponse;
    export_sheet(ExportSheetRequest) -> ExportSheetResponse;
    list_catalog_entries(ListCatalogEntriesRequest) -> ListCatalogEntriesResponse;
    upgrade_ruleset(UpgradeRulesetRequest) -> UpgradeRulesetResponse;
    begin_turn(BeginTurnRequest) -> BeginTurnResponse;
    commit_turn(CommitTurnRequest) -> CommitTurnResponse;
    cancel_turn(CancelTurnRequest) -> CancelTurnResponse;
    list_turns(ListTurnsRequest) -> ListTurnsResponse;
    start_next_session(StartNextSessionRequest) -> StartNextSessionResponse;
    stop_turn(StopTurnRequest) -> StopTurnResponse;
    get_narrator(GetNarratorRequest) -> GetNarratorResponse;
    write_brief(WriteBriefRequest) -> WriteBriefResponse;
    write_scene_map(WriteSceneMapRequest) -> WriteSceneMapResponse;
    say(SayRequest) -> SayResponse;
    select_swipe(SelectSwipeRequest) -> SelectSwipeResponse;
    rewind(RewindRequest) -> RewindResponse;
    branch_game(BranchGameRequest) -> BranchGameResponse;
    save_checkpoint(SaveCheckpointRequest) -> SaveCheckpointResponse;
    list_checkpoints(ListCheckpointsRequest) -> ListCheckpointsResponse;
    restore_checkpoint(RestoreCheckpointRequest) -> RestoreCheckpointResponse;
    delete_checkpoint(DeleteCheckpointRequest) -> DeleteCheckpointResponse;
    set_clock(SetClockRequest) -> SetClockResponse;
    report_idle(ReportIdleRequest) -> ReportIdleResponse;
    walk(WalkRequest) -> WalkResponse;
    preview_walk(PreviewWalkRequest) -> PreviewWalkResponse;
    enter_map(EnterMapRequest) -> EnterMapResponse;
    leave_map(LeaveMapRequest) -> LeaveMapResponse;
    get_overworld(GetOverworldRequest) -> GetOverworldResponse;
    get_town(GetTownRequest) -> GetTownResponse;
    draw_map(DrawMapRequest) -> DrawMapResponse;
    get_map(GetMapRequest) -> GetMapResponse;
    list_scene_maps(ListSceneMapsRequest) -> ListSceneMapsResponse;
    save_scene_map(SaveSceneMapRequest) -> SaveSceneMapResponse;
    generate_scene_map(GenerateSceneMapRequest) -> GenerateSceneMapResponse;
    switch_scene_map(SwitchSceneMapRequest) -> SwitchSceneMapResponse;
    get_market(GetMarketRequest) -> GetMarketResponse;
    buy_item(BuyItemRequest) -> BuyItemResponse;
    sell_item(SellItemRequest) -> SellItemResponse;
    move_item(MoveItemRequest) -> MoveItemResponse;
    switch_item(SwitchItemRequest) -> SwitchItemResponse;
    get_fight(GetFightRequest) -> GetFightResponse;
    start_fight(StartFightRequest) -> StartFightResponse;
    step_fight(StepFightRequest) -> StepFightResponse;
    get_story(GetStoryRequest) -> GetStoryResponse;
    save_story(SaveStoryRequest) -> SaveStoryResponse;
    explain_events(ExplainEventsRequest) -> ExplainEventsResponse;
    save_world_edits(SaveWorldEditsRequest) -> SaveWorldEditsResponse;
    {
        type ExportGameStream = BoxStream<'static, Result<ExportGameResponse, Status>>;

        async fn export_game(
            &self,
            request: Request<ExportGameRequest>,
        ) -> Result<Response<Self::ExportGameStream>, Status> {
            Ok(Response::new(self.stream_export(request.into_inner()).await?))
        }

        async fn import_game(
            &self,
            request: Request<Streaming<ImportGameRequest>>,
        ) -> Result<Response<ImportGameResponse>, Status> {
            Ok(Response::new(self.receive_import(request.into_inner()).await?))
        }

        type PlayTurnStream = BoxStream<'static, Result<PlayTurnResponse, Status>>;
        type WatchGameStream = BoxStream<'static, Result<WatchGameResponse, Status>>;

        async fn play_turn(
            &self,
            request: Request<PlayTurnRequest>,
        ) -> Result<Response<Self::PlayTurnStream>, Status> {
            Ok(Response::new(self.stream_turn(request.into_inner())?))
        }

        async fn watch_game(
            &self,
            request: Request<WatchGameRequest>,
        ) -> Result<Response<Self::WatchGameStream>, Status> {
            Ok(Response::new(self.stream_changes(request.into_inner())?))
        }
    }
}

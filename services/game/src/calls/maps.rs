//! Idling, walks and maps. The world decides each; a change is an entry, and goes back like a turn.

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::*;
use loremesh_proto::world::v1::act_request::Act;
use loremesh_proto::world::v1::{
    ActRequest, ActResponse, DrawRequest, Goal, ShowRequest, ShowResponse, Subject, Trip,
};
use loremesh_runtime::{Error, Result};
use prost::Message;

use crate::Games;
use crate::moves::Moved;
use crate::store::{GameKey, Once, Position};

impl Games {
    pub(crate) async fn report_idle(
        &self,
        request: ReportIdleRequest,
    ) -> Result<ReportIdleResponse> {
        let key = GameKey::named(&request.game_id)?;
        let once = Once::new(&key, "idle", &request.request_id, &request)?;
        let attempt = async {
            // The head is read first, so that a report which races this one makes it abort.
            let parent = self.store.head(&key).await?;
            let really = self.store.idle_for(&key).await?.as_secs();
            let act = Act::IdleSeconds(request.seconds.min(really.try_into().unwrap_or(u32::MAX)));
            self.act_on(parent, act, &once, |game, _| ReportIdleResponse { game }).await
        };
        self.store.once(&once, attempt).await
    }

    pub(crate) async fn walk(&self, request: WalkRequest) -> Result<WalkResponse> {
        let call = Call::new("walk", &request.game_id, &request.request_id, &request)?;
        let act = Act::Walk(request.to.unwrap_or_default());
        self.act(call, act, |game, trip| WalkResponse { game, trip }).await
    }

    pub(crate) async fn enter_map(&self, request: EnterMapRequest) -> Result<EnterMapResponse> {
        let call = Call::new("enter map", &request.game_id, &request.request_id, &request)?;
        self.act(call, Act::EnterMap(true), |game, _| EnterMapResponse { game }).await
    }

    pub(crate) async fn leave_map(&self, request: LeaveMapRequest) -> Result<LeaveMapResponse> {
        let call = Call::new("leave map", &request.game_id, &request.request_id, &request)?;
        self.act(call, Act::EnterMap(false), |game, _| LeaveMapResponse { game }).await
    }

    pub(crate) async fn save_scene_map(
        &self,
        request: SaveSceneMapRequest,
    ) -> Result<SaveSceneMapResponse> {
        let call = Call::new("save scene map", &request.game_id, &request.request_id, &request)?;
        let act = Act::SaveSceneMapJson(request.scene_map_json);
        self.act(call, act, |game, _| SaveSceneMapResponse { game }).await
    }

    pub(crate) async fn generate_scene_map(
        &self,
        request: GenerateSceneMapRequest,
    ) -> Result<GenerateSceneMapResponse> {
        let call =
            Call::new("generate scene map", &request.game_id, &request.request_id, &request)?;
        let act = Act::GenerateSceneMap(request.order.unwrap_or_default());
        self.act(call, act, |game, _| GenerateSceneMapResponse { game }).await
    }

    pub(crate) async fn switch_scene_map(
        &self,
        request: SwitchSceneMapRequest,
    ) -> Result<SwitchSceneMapResponse> {
        let call = Call::new("switch scene map", &request.game_id, &request.request_id, &request)?;
        let act = Act::SwitchSceneMap(request.scene_map_id);
        self.act(call, act, |game, _| SwitchSceneMapResponse { game }).await
    }

    pub(crate) async fn preview_walk(
        &self,
        request: PreviewWalkRequest,
    ) -> Result<PreviewWalkResponse> {
        let shown = self.show(&request.game_id, Subject::Trip, false, request.to).await?;
        Ok(PreviewWalkResponse { trip: shown.trip })
    }

    pub(crate) async fn get_overworld(
        &self,
        request: GetOverworldRequest,
    ) -> Result<GetOverworldResponse> {
        let shown = self.show(&request.game_id, Subject::Overworld, request.gm_view, None).await?;
        Ok(GetOverworldResponse { overworld: shown.overworld })
    }

    pub(crate) async fn get_town(&self, request: GetTownRequest) -> Result<GetTownResponse> {
        let shown = self.show(&request.game_id, Subject::Town, false, None).await?;
        Ok(GetTownResponse { town: shown.town })
    }

    pub(crate) async fn get_map(&self, request: GetMapRequest) -> Result<GetMapResponse> {
        let shown = self.show(&request.game_id, Subject::Map, request.gm_view, None).await?;
        Ok(GetMapResponse { map: shown.map })
    }

    pub(crate) async fn draw_map(&self, request: DrawMapRequest) -> Result<DrawMapResponse> {
        let subject = match request.kind() {
            MapKind::Overworld => Subject::Overworld,
            MapKind::Town => Subject::Town,
            MapKind::Site => Subject::Map,
            MapKind::Unspecified => {
                let message = "kind must be MAP_KIND_OVERWORLD, MAP_KIND_TOWN or MAP_KIND_SITE";
                return Err(Error::new(Code::InvalidArgument, message));
            }
        };
        let map = Some(self.at_head(&request.game_id, subject, request.gm_view).await?);
        let drawn = self.evaluators.world().draw(DrawRequest { map }).await?.into_inner();
        Ok(DrawMapResponse { drawing: drawn.drawing })
    }

    pub(crate) async fn list_scene_maps(
        &self,
        request: ListSceneMapsRequest,
    ) -> Result<ListSceneMapsResponse> {
        let shown = self.show(&request.game_id, Subject::SceneMaps, request.gm_view, None).await?;
        Ok(ListSceneMapsResponse { scene_maps: shown.scene_maps })
    }

    pub(crate) async fn show(
        &self,
        game_id: &str,
        subject: Subject,
        gm_view: bool,
        goal: Option<Goal>,
    ) -> Result<ShowResponse> {
        let request = ShowRequest { goal, ..self.at_head(game_id, subject, gm_view).await? };
        Ok(self.evaluators.world().show(request).await?.into_inner())
    }

    async fn at_head(&self, game_id: &str, subject: Subject, gm_view: bool) -> Result<ShowRequest> {
        let Position { game, entry, .. } = self.store.head(&GameKey::named(game_id)?).await?;
        Ok(ShowRequest {
            world_digest: game.world_digest,
            story_digest: game.story_digest,
            state: entry.states.world,
            subject: subject.into(),
            gm_view,
            goal: None,
        })
    }

    async fn act<R: Message + Default>(
        &self,
        Call { key, once }: Call,
        act: Act,
        respond: impl FnOnce(Option<Game>, Option<Trip>) -> R,
    ) -> Result<R> {
        let attempt =
            async { self.act_on(self.store.head(&key).await?, act, &once, respond).await };
        self.store.once(&once, attempt).await
    }

    /// What the world makes of `act` after `parent`. Nothing is stored.
    pub(crate) async fn try_act(&self, parent: &Position, act: Act) -> Result<ActResponse> {
        let (carry, states) = (parent.child_carry(), &parent.entry.states);
        let request = ActRequest {
            world_digest: parent.game.world_digest.clone(),
            story_digest: parent.game.story_digest.clone(),
            state: states.world.clone(),
            party: carry.party,
            seed: carry.seed,
            signals: carry.signals,
            act: Some(act),
        };
        Ok(self.evaluators.world().act(request).await?.into_inner())
    }

    /// Stores what the world makes of `act` as an entry after `parent`, unless that is nothing.
    pub(crate) async fn act_on<R: Message>(
        &self,
        parent: Position,
        act: Act,
        once: &Once,
        respond: impl FnOnce(Option<Game>, Option<Trip>) -> R,
    ) -> Result<R> {
        let verb = match &act {
            Act::Walk(goal) => Some(played::Kind::Walk(goal.clone())),
            Act::EnterMap(enters) => Some(played::Kind::EnterMap(*enters)),
            _ => None,
        };
        let (carry, states) = (parent.child_carry_by(verb), &parent.entry.states);
        let acted = self.try_act(&parent, act).await?;
        if acted.state == states.world {
            let game = self.evaluators.describe(&parent.game, &parent.entry).await?;
            let response = respond(Some(game), acted.trip);
            return self.store.acknowledge(once, &response).await.map(|()| response);
        }

        let states = States { world: acted.state, ..states.clone() };
        let carry = Carry { venue: acted.venue, signals: acted.signals, ..carry };
        self.store_move(Moved::to_child(parent, states, carry), once, |game| {
            respond(game, acted.trip)
        })
        .await
    }
}

/// The game that a call changes, and what makes its retry safe.
struct Call {
    key: GameKey,
    once: Once,
}

impl Call {
    fn new(
        name: &'static str,
        game_id: &str,
        request_id: &str,
        request: &impl Message,
    ) -> Result<Self> {
        let key = GameKey::named(game_id)?;
        Ok(Self { once: Once::new(&key, name, request_id, request)?, key })
    }
}

//! The narrator's and the table's calls, which are declared and not yet served.

use loremesh_diagnostics::Code;
use loremesh_proto::game::v1::*;
use loremesh_runtime::{Error, Result};

use crate::Games;

pub(crate) fn not_served() -> Error {
    Error::new(Code::UnknownCall, "this call is not served yet")
}

impl Games {
    pub(crate) async fn stop_turn(&self, _: StopTurnRequest) -> Result<StopTurnResponse> {
        Err(not_served())
    }

    pub(crate) async fn get_narrator(&self, _: GetNarratorRequest) -> Result<GetNarratorResponse> {
        Err(not_served())
    }

    pub(crate) async fn write_brief(&self, _: WriteBriefRequest) -> Result<WriteBriefResponse> {
        Err(not_served())
    }

    pub(crate) async fn write_scene_map(
        &self,
        _: WriteSceneMapRequest,
    ) -> Result<WriteSceneMapResponse> {
        Err(not_served())
    }

    pub(crate) async fn say(&self, _: SayRequest) -> Result<SayResponse> {
        Err(not_served())
    }
}

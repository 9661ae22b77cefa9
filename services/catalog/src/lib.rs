//! The catalog service: everything authored.
//!
//! It checks a file by linking the engines, stores its content under its digest, and serves that
//! content to the evaluators, which trust it.

mod calls;
mod inspect;
mod kind;
mod samples;
mod store;

use std::sync::Arc;

use anyhow::Context;
use futures_util::stream::BoxStream;
use loremesh_proto::catalog::v1::catalog_service_server::{CatalogService, CatalogServiceServer};
use loremesh_proto::catalog::v1::content_service_server::{ContentService, ContentServiceServer};
use loremesh_proto::catalog::v1::*;
use loremesh_proto::world::v1::Gazetteer;
use loremesh_runtime::{
    Cache, Call, DEFAULT_TENANT, Exposure, Readiness, limits, node, serve_calls,
};
use loremesh_store::{Db, Location};
use tonic::service::Routes;
use tonic::{Request, Response, Status};

pub use crate::inspect::{Against, Authored, Inspection, inspect};
pub use crate::kind::Kind;
use crate::store::Store;

struct Catalog {
    store: Store,
    gazetteers: Cache<String, Gazetteer>,
}

/// Opens the catalog's database, and makes the service. An empty library gets the sample campaign.
pub async fn start(location: &Location) -> anyhow::Result<axum::Router> {
    let db = Db::open(location, &store::SCHEMA).await?;
    let catalog = Arc::new(Catalog { store: Store::new(db.clone()), gazetteers: Cache::default() });
    let offer = Call::for_tenant(DEFAULT_TENANT).scope(catalog.offer_samples());
    offer.await.context("the sample campaign could not be stored")?;

    let public = CatalogServiceServer::from_arc(catalog.clone())
        .max_decoding_message_size(limits::IMPORT_BYTES);
    let internal =
        ContentServiceServer::from_arc(catalog).max_decoding_message_size(limits::MESSAGE_BYTES);
    let routes = Routes::new(public).add_service(internal).into_axum_router();
    Ok(node("catalog", Exposure::Internal, routes, Readiness::always().with_database(db)))
}

serve_calls! {
    CatalogService, Catalog,
    import_file(ImportFileRequest) -> ImportFileResponse;
    check_file(CheckFileRequest) -> CheckFileResponse;
    list_documents(ListDocumentsRequest) -> ListDocumentsResponse;
    get_world_story(GetWorldStoryRequest) -> GetWorldStoryResponse;
    save_world_story(SaveWorldStoryRequest) -> SaveWorldStoryResponse;
}

serve_calls! {
    ContentService, Catalog,
    pin_setup(PinSetupRequest) -> PinSetupResponse;
    edit_story(EditStoryRequest) -> EditStoryResponse;
    {
        type ReadContentStream = BoxStream<'static, Result<ReadContentResponse, Status>>;

        async fn read_content(
            &self,
            request: Request<ReadContentRequest>,
        ) -> Result<Response<Self::ReadContentStream>, Status> {
            Ok(Response::new(self.stream_content(&request.get_ref().digest).await?))
        }
    }
}

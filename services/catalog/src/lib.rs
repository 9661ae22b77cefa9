//! The catalog service: everything authored.
//!
//! It checks a file by linking the engines, stores its content under its digest, and serves that
//! content to the evaluators, which trust it.

mod calls;
mod fetch;
mod inspect;
mod kind;
mod map_pack;
mod need;
mod samples;
mod store;
#[cfg(any(test, feature = "testing"))]
pub mod testing;

use std::sync::Arc;

use anyhow::Context;
use futures_util::stream::BoxStream;
use loremesh_packages_engine::Translation;
use loremesh_proto::catalog::v1::catalog_service_server::{CatalogService, CatalogServiceServer};
use loremesh_proto::catalog::v1::content_service_server::{ContentService, ContentServiceServer};
use loremesh_proto::catalog::v1::key_lookup_service_server::KeyLookupServiceServer;
use loremesh_proto::catalog::v1::key_service_server::KeyServiceServer;
use loremesh_proto::catalog::v1::package_service_server::{PackageService, PackageServiceServer};
use loremesh_proto::catalog::v1::*;
use loremesh_proto::turn::v1::RulesetPin;
use loremesh_proto::world::v1::{Drawing, Gazetteer};
use loremesh_runtime::{
    Cache, Call, DEFAULT_TENANT, Exposure, Readiness, limits, node, serve_calls, settings,
};
use loremesh_store::{Db, Location};
use tokio::sync::Semaphore;
use tonic::service::Routes;
use tonic::{Request, Response, Status, Streaming};

use crate::calls::{DrawingOrder, WorldGuidance};
pub use crate::calls::{adopt_admin_key, edit_world};
use crate::fetch::Fetcher;
pub use crate::inspect::{Against, Authored, Inspection, inspect, schemas};
pub use crate::kind::Kind;
pub use crate::map_pack::{CheckedMapPack, MAP_PACK_FILE};
pub use crate::need::Need;
pub use crate::samples::sample_file;
pub use crate::store::SCHEMA;
use crate::store::Store;

struct Catalog {
    store: Store,
    gazetteers: Cache<String, Gazetteer>,
    /// By the digest of their content.
    translations: Cache<String, Translation>,
    drawings: Cache<DrawingOrder, Drawing>,
    guidance: Cache<RulesetPin, WorldGuidance>,
    fetcher: Fetcher,
    /// A package is held in memory while it is installed, so only a few are at a time.
    downloads: Semaphore,
}

impl Catalog {
    fn new(db: Db, fetcher: Fetcher) -> Self {
        Self {
            store: Store::new(db),
            gazetteers: Cache::default(),
            translations: Cache::default(),
            drawings: Cache::default(),
            guidance: Cache::default(),
            fetcher,
            downloads: Semaphore::new(limits::IMPORTS_AT_ONCE),
        }
    }
}

/// Opens the catalog's database, and makes the service. An empty library gets the sample campaign.
pub async fn start(location: &Location, fetch: &settings::Fetch) -> anyhow::Result<axum::Router> {
    let fetcher = Fetcher::new(fetch)?;
    let db = Db::open(location, &store::SCHEMA).await;
    let db = db.with_context(|| format!("the catalog cannot use {location}"))?;
    let catalog = Arc::new(Catalog::new(db.clone(), fetcher));
    let offer = Call::for_tenant(DEFAULT_TENANT).scope(catalog.offer_samples());
    offer.await.context("the sample campaign could not be stored")?;

    let public = CatalogServiceServer::from_arc(catalog.clone())
        .max_decoding_message_size(limits::IMPORT_BYTES);
    let packages = PackageServiceServer::from_arc(catalog.clone())
        .max_decoding_message_size(limits::MESSAGE_BYTES);
    let keys = KeyServiceServer::from_arc(catalog.clone())
        .max_decoding_message_size(limits::MESSAGE_BYTES);
    let key_lookup = KeyLookupServiceServer::from_arc(catalog.clone());
    let internal =
        ContentServiceServer::from_arc(catalog).max_decoding_message_size(limits::MESSAGE_BYTES);
    let routes = Routes::new(public).add_service(packages).add_service(internal);
    let routes = routes.add_service(keys).add_service(key_lookup).into_axum_router();
    Ok(node("catalog", Exposure::Internal, routes, Readiness::always().with_database(db)))
}

serve_calls! {
    CatalogService, Catalog,
    import_file(ImportFileRequest) -> ImportFileResponse;
    check_file(CheckFileRequest) -> CheckFileResponse;
    list_documents(ListDocumentsRequest) -> ListDocumentsResponse;
    get_document(GetDocumentRequest) -> GetDocumentResponse;
    export_document(ExportDocumentRequest) -> ExportDocumentResponse;
    remove_document(RemoveDocumentRequest) -> RemoveDocumentResponse;
    get_languages(GetLanguagesRequest) -> GetLanguagesResponse;
    set_languages(SetLanguagesRequest) -> SetLanguagesResponse;
    get_strings(GetStringsRequest) -> GetStringsResponse;
    translate_texts(TranslateTextsRequest) -> TranslateTextsResponse;
    get_world_story(GetWorldStoryRequest) -> GetWorldStoryResponse;
    save_world_story(SaveWorldStoryRequest) -> SaveWorldStoryResponse;
    list_tile_choices(ListTileChoicesRequest) -> ListTileChoicesResponse;
    choose_tile_pack(ChooseTilePackRequest) -> ChooseTilePackResponse;
    draw_world(DrawWorldRequest) -> DrawWorldResponse;
    get_tile_pack(GetTilePackRequest) -> GetTilePackResponse;
    get_map_pack(GetMapPackRequest) -> GetMapPackResponse;
    get_map_pack_file(GetMapPackFileRequest) -> GetMapPackFileResponse;
    list_starter_kits(ListStarterKitsRequest) -> ListStarterKitsResponse;
    get_brief_prompt(GetBriefPromptRequest) -> GetBriefPromptResponse;
    generate_world(GenerateWorldRequest) -> GenerateWorldResponse;
    save_world_edits(SaveWorldEditsRequest) -> SaveWorldEditsResponse;
    {
        async fn upload_file(
            &self,
            request: Request<Streaming<UploadFileRequest>>,
        ) -> Result<Response<UploadFileResponse>, Status> {
            Ok(Response::new(self.receive_file(request.into_inner()).await?))
        }

        type DownloadDocumentStream = BoxStream<'static, Result<DownloadDocumentResponse, Status>>;

        async fn download_document(
            &self,
            request: Request<DownloadDocumentRequest>,
        ) -> Result<Response<Self::DownloadDocumentStream>, Status> {
            Ok(Response::new(self.stream_export(request.into_inner()).await?))
        }
    }
}

serve_calls! {
    PackageService, Catalog,
    add_index(AddIndexRequest) -> AddIndexResponse;
    list_indexes(ListIndexesRequest) -> ListIndexesResponse;
    remove_index(RemoveIndexRequest) -> RemoveIndexResponse;
    search_packages(SearchPackagesRequest) -> SearchPackagesResponse;
    install_package(InstallPackageRequest) -> InstallPackageResponse;
    list_installed(ListInstalledRequest) -> ListInstalledResponse;
    decline_update(DeclineUpdateRequest) -> DeclineUpdateResponse;
    roll_back_package(RollBackPackageRequest) -> RollBackPackageResponse;
    uninstall_package(UninstallPackageRequest) -> UninstallPackageResponse;
}

serve_calls! {
    ContentService, Catalog,
    pin_setup(PinSetupRequest) -> PinSetupResponse;
    find_tiles(FindTilesRequest) -> FindTilesResponse;
    edit_story(EditStoryRequest) -> EditStoryResponse;
    edit_world(EditWorldRequest) -> EditWorldResponse;
    {
        type ReadContentStream = BoxStream<'static, Result<ReadContentResponse, Status>>;

        async fn read_content(
            &self,
            request: Request<ReadContentRequest>,
        ) -> Result<Response<Self::ReadContentStream>, Status> {
            Ok(Response::new(self.stream_content(&request.get_ref().digest).await?))
        }

        type ExportBundleStream = BoxStream<'static, Result<ExportBundleResponse, Status>>;

        async fn export_bundle(
            &self,
            request: Request<ExportBundleRequest>,
        ) -> Result<Response<Self::ExportBundleStream>, Status> {
            Ok(Response::new(self.stream_bundle(request.into_inner()).await?))
        }

        async fn import_bundle(
            &self,
            request: Request<Streaming<ImportBundleRequest>>,
        ) -> Result<Response<ImportBundleResponse>, Status> {
            Ok(Response::new(self.receive_bundle(request.into_inner()).await?))
        }
    }
}

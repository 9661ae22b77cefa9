//! `loremesh catalog import`, `list`, `export` and `remove`

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use loremesh_catalog::Kind;
use loremesh_diagnostics::{Source, describe};
use loremesh_proto::catalog::v1::catalog_service_client::CatalogServiceClient;
use loremesh_proto::catalog::v1::*;
use loremesh_runtime::{Error, Peer};

use crate::Outcome;
use crate::commands::client::{CHUNK_BYTES, ask, print, print_table, progress_bar, warn};
use crate::files::Input;

type Catalog = CatalogServiceClient<Peer>;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Put files in the library
    Import(Import),
    /// List the library
    List {
        /// Such as ruleset, layer, world, story or map-pack
        #[arg(long)]
        kind: Option<String>,
        /// Show names in this language
        #[arg(long, value_name = "CODE")]
        language: Option<String>,
    },
    /// Save a document as a file that can be imported again
    Export {
        id: String,
        /// A ruleset's version, by default the newest
        #[arg(long)]
        version: Option<u32>,
        /// By default a new file here, named after the document
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Take a document out of the library, or uninstall a ruleset. Games that use it play on
    Remove {
        id: String,
        /// One version of a ruleset, and not all of them
        #[arg(long)]
        version: Option<u32>,
    },
}

#[derive(clap::Args)]
pub struct Import {
    /// Each file's kind is told by its content. A folder is a map pack
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A language pack that goes with a package
    #[arg(long = "pack", value_name = "FILE")]
    packs: Vec<PathBuf>,
    /// Keep a package's translation in this language, and not the library's
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// The ruleset that a translation, a layer file or an overlay is for
    #[arg(long, value_name = "ID")]
    ruleset: Option<String>,
    /// The world to check a story or a people file against
    #[arg(long, value_name = "ID")]
    world: Option<String>,
    /// Say what would happen, and store nothing
    #[arg(long)]
    dry_run: bool,
}

pub async fn run(command: Command, gateway: Peer) -> Result<Outcome> {
    let mut catalog = Catalog::new(gateway);
    match command {
        Command::Import(arguments) => {
            let mut all_fine = true;
            for path in &arguments.files {
                if let Err(error) = import(&mut catalog, path, &arguments).await {
                    eprintln!("error: {error:#}");
                    all_fine = false;
                }
            }
            return Ok(Outcome::fine_if(all_fine));
        }
        Command::List { kind, language } => {
            let (kind, language) = (kind.unwrap_or_default(), language.unwrap_or_default());
            list(&mut catalog, ListDocumentsRequest { kind, language, ..Default::default() })
                .await?
        }
        Command::Export { id, version, out } => {
            let request = DownloadDocumentRequest { id, version: version.unwrap_or(0) };
            export(&mut catalog, request, out).await?
        }
        Command::Remove { id, version } => {
            let request = RemoveDocumentRequest { id, version: version.unwrap_or(0) };
            print(format!("removed {}", ask(catalog.remove_document(request)).await?.id))?
        }
    }
    Ok(Outcome::Fine)
}

async fn import(catalog: &mut Catalog, path: &Path, arguments: &Import) -> Result<()> {
    let input = Input::read_file_or_pack(path)?;
    let is_package =
        || Source::parse(&input.bytes).is_ok_and(|file| Kind::of(file.value()) == Kind::Package);
    if !arguments.packs.is_empty() && !is_package() {
        bail!(
            "--pack goes with a package; for a bare ruleset, import the translation with --ruleset"
        );
    }
    let mut beside = input.map_pack_files()?.unwrap_or_else(|| input.assets());
    for pack in &arguments.packs {
        beside.insert(file_name(pack), Input::read(pack)?.bytes);
    }
    let file = ImportFileRequest {
        name: file_name(&input.path),
        beside,
        world_id: arguments.world.clone().unwrap_or_default(),
        ruleset_id: arguments.ruleset.clone().unwrap_or_default(),
        language: arguments.language.clone().unwrap_or_default(),
        dry_run: arguments.dry_run,
        ..Default::default()
    };
    let imported = upload(catalog, file, input.bytes).await?;
    for note in &imported.notes {
        warn(format!("{}: {}", path.display(), describe(note)));
    }
    let Document { id, version, .. } = imported.document.unwrap_or_default();
    let verb = match (imported.unchanged, arguments.dry_run) {
        (true, _) => "unchanged",
        (false, true) => "would import",
        (false, false) => "imported",
    };
    let version = if version > 0 { format!(" version {version}") } else { String::new() };
    let languages =
        match (imported.offered_languages.join(", "), imported.kept_languages.join(", ")) {
            (offered, _) if offered.is_empty() => offered,
            (offered, kept) if kept.is_empty() => format!(" (offers {offered}; keeps none)"),
            (offered, kept) => format!(" (offers {offered}; keeps {kept})"),
        };
    print(format!("{verb} {id}{version}{languages}"))
}

/// Shows its progress on a terminal.
async fn upload(
    catalog: &mut Catalog,
    file: ImportFileRequest,
    bytes: Vec<u8>,
) -> Result<ImportFileResponse> {
    let total_bytes = bytes.len() as u64;
    let bar = progress_bar(file.name.clone(), total_bytes)?;
    let sending = bar.clone();
    let chunks = (0..bytes.len()).step_by(CHUNK_BYTES).map(move |start| {
        let chunk = bytes.get(start..bytes.len().min(start + CHUNK_BYTES)).unwrap_or_default();
        sending.inc(chunk.len() as u64);
        UploadFileRequest { chunk: chunk.into(), ..Default::default() }
    });
    let first = UploadFileRequest { file: Some(file), total_bytes, chunk: Vec::new() };
    let answer =
        ask(catalog.upload_file(futures_util::stream::iter([first].into_iter().chain(chunks))));
    let answer = answer.await;
    bar.finish_and_clear();
    Ok(answer?.imported.unwrap_or_default())
}

async fn list(catalog: &mut Catalog, mut request: ListDocumentsRequest) -> Result<()> {
    let mut rows = Vec::new();
    loop {
        let page = ask(catalog.list_documents(request.clone())).await?;
        rows.extend(page.documents.into_iter().map(
            |Document { id, kind, version, name, .. }| {
                [id, kind, if version > 0 { version.to_string() } else { "-".into() }, name]
            },
        ));
        if page.next_page_token.is_empty() {
            return print_table(&rows);
        }
        request.page_token = page.next_page_token;
    }
}

/// Nothing is in place until all has arrived, and only a file that was named is overwritten.
async fn export(
    catalog: &mut Catalog,
    request: DownloadDocumentRequest,
    out: Option<PathBuf>,
) -> Result<()> {
    let mut parts = ask(catalog.download_document(request)).await?;
    let (mut name, mut bytes) = (String::new(), Vec::new());
    while let Some(part) = parts.message().await.map_err(Error::from)? {
        name = part.name;
        bytes.extend(part.chunk);
    }
    let mut options = std::fs::File::options();
    options.write(true).create(true).truncate(true).create_new(out.is_none());
    let path = out.unwrap_or_else(|| file_name(Path::new(&name)).into());
    let written = options.open(&path).and_then(|mut file| file.write_all(&bytes));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    print(path.to_string_lossy())
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

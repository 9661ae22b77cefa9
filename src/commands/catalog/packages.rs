//! `loremesh catalog index`, `search`, `install`, `update`, `rollback`, `uninstall` and `language`

use anyhow::{Result, bail};
use loremesh_diagnostics::{describe, did_you_mean};
use loremesh_proto::catalog::v1::catalog_service_client::CatalogServiceClient;
use loremesh_proto::catalog::v1::package_service_client::PackageServiceClient;
use loremesh_proto::catalog::v1::*;
use loremesh_runtime::Peer;
use loremesh_runtime::limits::MESSAGE_BYTES;

use crate::Outcome;
use crate::commands::client::{ask, print, print_table, warn};

type Packages = PackageServiceClient<Peer>;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add, list or remove the indexes that packages come from
    #[command(subcommand)]
    Index(IndexCommand),
    /// List the packages that the indexes offer
    Search {
        /// Words that the id, the name or the description holds
        words: Vec<String>,
        /// Show names in this language
        #[arg(long, value_name = "CODE")]
        language: Option<String>,
    },
    /// Install a package from an index
    Install {
        package: String,
        /// The index to take it from, if several list it
        #[arg(long, value_name = "URL")]
        index: Option<String>,
        /// Make this the library's language too
        #[arg(long, value_name = "CODE")]
        language: Option<String>,
    },
    /// Update packages, or with no name list what is installed and its updates
    Update {
        #[arg(value_name = "PACKAGE")]
        packages: Vec<String>,
        /// Take every update on offer
        #[arg(long, conflicts_with = "packages")]
        all: bool,
        /// Stop offering the update, and do not take it
        #[arg(long, requires = "packages")]
        decline: bool,
    },
    /// Return a package to the version that its last update replaced
    Rollback { package: String },
    /// Remove a package. Games that use it play on
    Uninstall { package: String },
    /// Show the library's languages, or set them and fetch their packs
    Language {
        /// The library's own language, and then any others to keep
        #[arg(value_name = "CODE")]
        codes: Vec<String>,
    },
}

#[derive(clap::Subcommand)]
pub enum IndexCommand {
    /// Add an index, by its https address
    Add { url: String },
    /// List the indexes
    List,
    /// Forget an index. What was installed from it stays
    Remove { url: String },
}

pub async fn run(command: Command, gateway: Peer) -> Result<Outcome> {
    let client = &mut Packages::new(gateway.clone()).max_decoding_message_size(MESSAGE_BYTES);
    match command {
        Command::Index(command) => index(client, command).await?,
        Command::Search { words, language } => {
            let (found, all_read) =
                search(client, words.join(" "), language.unwrap_or_default()).await?;
            print_table(&found.into_iter().map(row).collect::<Vec<_>>())?;
            return Ok(Outcome::fine_if(all_read));
        }
        Command::Install { package, index, language } => {
            let listing = find(client, &package, index).await?;
            install(client, listing, language.unwrap_or_default()).await?
        }
        Command::Update { packages, all, decline } => {
            return update(client, &packages, all, decline).await;
        }
        Command::Rollback { package: id } => {
            let answer = ask(client.roll_back_package(RollBackPackageRequest { id })).await?;
            let InstalledPackage { id, version, .. } = answer.package.unwrap_or_default();
            print(format!("rolled {id} back to {version}"))?
        }
        Command::Uninstall { package: id } => {
            ask(client.uninstall_package(UninstallPackageRequest { id: id.clone() })).await?;
            print(format!("uninstalled {id}"))?
        }
        Command::Language { codes } => language(CatalogServiceClient::new(gateway), &codes).await?,
    }
    Ok(Outcome::Fine)
}

async fn index(client: &mut Packages, command: IndexCommand) -> Result<()> {
    match command {
        IndexCommand::Add { url } => {
            let added = ask(client.add_index(AddIndexRequest { url: url.clone() })).await?;
            show_notes(&added.notes);
            let plural = if added.package_count == 1 { "" } else { "s" };
            print(format!("added {url}, which lists {} ruleset{plural}", added.package_count))
        }
        IndexCommand::List => {
            ask(client.list_indexes(ListIndexesRequest {})).await?.urls.iter().try_for_each(print)
        }
        IndexCommand::Remove { url } => {
            ask(client.remove_index(RemoveIndexRequest { url: url.clone() })).await?;
            print(format!("removed {url}"))
        }
    }
}

/// The listings, and whether every index could be read.
async fn search(
    client: &mut Packages,
    query: String,
    language: String,
) -> Result<(Vec<Listing>, bool)> {
    let mut request =
        SearchPackagesRequest { query, language, page_size: 200, ..Default::default() };
    let mut found = Vec::new();
    loop {
        let page = ask(client.search_packages(request.clone())).await?;
        found.extend(page.packages);
        request.page_token = page.next_page_token;
        if request.page_token.is_empty() {
            show_notes(&page.notes);
            return Ok((found, !page.notes.iter().any(|note| note.unread)));
        }
    }
}

fn row(listing: Listing) -> [String; 4] {
    let Listing { id, version, name, languages, installed_version, obstacle, .. } = listing;
    let name = match (installed_version.as_str(), obstacle.as_str()) {
        ("", "") => name,
        (_, "") => format!("{name} ({installed_version} is installed)"),
        _ => format!("{name} (cannot be installed: {obstacle})"),
    };
    [id, version, [&["en".to_owned()], &languages[..]].concat().join(","), name]
}

async fn find(client: &mut Packages, id: &str, index: Option<String>) -> Result<Listing> {
    if let Some(url) = &index
        && !ask(client.list_indexes(ListIndexesRequest {})).await?.urls.contains(url)
    {
        bail!("{url} has not been added; see `loremesh catalog index add`");
    }
    let (mut offered, _) = search(client, String::new(), String::new()).await?;
    offered.retain(|listing| index.as_ref().is_none_or(|url| *url == listing.index_url));
    let named: Vec<_> = offered.iter().filter(|listing| listing.id == id).collect();
    match named.as_slice() {
        [only] => Ok((*only).clone()),
        [] if offered.is_empty() => bail!("nothing is on offer; see `loremesh catalog index`"),
        [] => bail!("no index lists {id:?}{}", did_you_mean(id, offered.iter().map(|it| &it.id))),
        several => {
            let urls: Vec<_> = several.iter().map(|listing| listing.index_url.as_str()).collect();
            bail!("several indexes list {id}; choose with --index: {}", urls.join(", "))
        }
    }
}

async fn install(client: &mut Packages, listing: Listing, language: String) -> Result<()> {
    let Listing { id, version, sha256, index_url, .. } = listing;
    let request = InstallPackageRequest { id, version, sha256, index_url, language };
    let installed = ask(client.install_package(request)).await?;
    let InstalledPackage { id, version, ruleset_id, .. } = installed.package.unwrap_or_default();
    installed.notes.iter().for_each(|note| warn(format!("{id}: {}", describe(note))));
    print(format!("installed {id} {version}, as the ruleset {ruleset_id}"))?;
    show_packs(&installed.packs)
}

async fn update(
    client: &mut Packages,
    ids: &[String],
    all: bool,
    decline: bool,
) -> Result<Outcome> {
    let listed = ask(client.list_installed(ListInstalledRequest { check_updates: true })).await?;
    show_notes(&listed.notes);
    let installed = listed.packages.iter().map(|package| &package.id);
    if let Some(id) = ids.iter().find(|id| !installed.clone().any(|known| known == *id)) {
        bail!("{id:?} is not installed{}", did_you_mean(id, installed));
    }
    let mut all_fine = true;
    for InstalledPackage { id, version, update, index_url, .. } in listed.packages {
        let is_chosen = all || ids.contains(&id);
        match update {
            _ if !is_chosen && !ids.is_empty() => {}
            None if listed.notes.iter().any(|note| note.unread && note.index_url == index_url) => {
                all_fine = false;
                print(format!("{id} {version}: unknown, since its index could not be read"))?
            }
            None => print(format!("{id} {version}: no update is on offer"))?,
            Some(update) if !is_chosen => {
                print(format!("{id} {version}: {} is on offer", update.version))?
            }
            Some(Listing { version, .. }) if decline => {
                let declined = format!("declined {id} {version}");
                ask(client.decline_update(DeclineUpdateRequest { id, version })).await?;
                print(declined)?
            }
            Some(update) => {
                if let Err(error) = install(client, update, String::new()).await {
                    eprintln!("error: {error:#}");
                    all_fine = false;
                }
            }
        }
    }
    Ok(Outcome::fine_if(all_fine))
}

async fn language(mut catalog: CatalogServiceClient<Peer>, codes: &[String]) -> Result<()> {
    let (languages, packs) = match codes.split_first() {
        None => (ask(catalog.get_languages(GetLanguagesRequest {})).await?.languages, Vec::new()),
        Some((language, others)) => {
            let others = Some(LanguageCodes { codes: others.into() });
            let request = SetLanguagesRequest { language: language.clone(), others };
            let set = ask(catalog.set_languages(request)).await?;
            (set.languages, set.packs)
        }
    };
    let Languages { language, others } = languages.unwrap_or_default();
    print(format!("{language} {}", others.join(" ")))?;
    show_packs(&packs)
}

fn show_packs(reports: &[PackReport]) -> Result<()> {
    for report in reports {
        let PackReport { package_id: id, language, pack_language: pack, reason, .. } = report;
        match report.outcome() {
            PackOutcome::Stored => print(format!("{id}: fetched the {pack} pack"))?,
            PackOutcome::Kept => print(format!("{id}: kept the {pack} pack"))?,
            PackOutcome::Failed => warn(format!("{id}: no new pack for {language}: {reason}")),
            _ if language.split('-').next() == Some("en") => {}
            _ if reason.is_empty() => print(format!("{id}: there is no pack for {language}"))?,
            _ => warn(format!("{id}: no pack for {language}: {reason}")),
        }
    }
    Ok(())
}

fn show_notes(notes: &[IndexNote]) {
    for IndexNote { index_url, message, .. } in notes {
        let is_named = message.contains(index_url.as_str());
        warn(if is_named { message.clone() } else { format!("{index_url}: {message}") });
    }
}

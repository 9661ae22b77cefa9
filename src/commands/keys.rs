//! `loremesh keys`

use anyhow::{Context, Result, bail};
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};
use loremesh_proto::access::v1::Role;
use loremesh_proto::catalog::v1::key_service_client::KeyServiceClient;
use loremesh_proto::catalog::v1::{
    CreateKeyRequest, GetCallerRequest, Key, ListKeysRequest, RevokeKeyRequest,
};
use loremesh_runtime::settings::{HttpUrl, Settings};
use loremesh_runtime::{DEFAULT_TENANT, Peer};
use loremesh_store::Location;

use super::Storage;
use super::client::{ask, connect, print_table};
use crate::{Outcome, mesh};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Ask this server, instead of opening its database
    #[arg(long, global = true, value_name = "URL", conflicts_with = "data")]
    #[arg(value_parser = |url: &str| HttpUrl::try_from(url.to_owned()))]
    server: Option<HttpUrl>,
    /// The key to send to the server
    #[arg(long, global = true, env = "LOREMESH_KEY", hide_env_values = true)]
    key: Option<String>,
    #[command(flatten)]
    storage: Storage,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Make a key and print it, this once
    Create {
        /// Whose library and games it reaches [default: yours, or "default"]
        #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new())]
        tenant: Option<String>,
        /// What it may do
        #[arg(long, value_parser = roles())]
        role: Role,
        /// Limit a player's key to this game
        #[arg(long, value_name = "ID", value_parser = NonEmptyStringValueParser::new())]
        game: Option<String>,
        /// Limit it further, to this member of the party
        #[arg(long, value_name = "NAME", requires = "game")]
        #[arg(value_parser = NonEmptyStringValueParser::new())]
        member: Option<String>,
        /// What it is for, as the list will show
        #[arg(long, value_name = "LABEL")]
        name: Option<String>,
    },
    /// List the keys, but never their secrets
    List {
        /// Only this tenant's [default: all that you manage]
        #[arg(long, value_name = "NAME")]
        tenant: Option<String>,
    },
    /// Make a key stop working, within 5 seconds
    Revoke {
        /// As the list shows it
        id: String,
    },
    /// Print the admin's key that the settings give, in keys.admin or keys.admin_file
    First,
}

fn roles() -> impl TypedValueParser<Value = Role> {
    PossibleValuesParser::new(Role::ALL.map(Role::word))
        .map(|word| Role::ALL.into_iter().find(|role| role.word() == word).unwrap_or_default())
}

pub async fn run(arguments: Arguments) -> Result<Outcome> {
    match &arguments.command {
        Command::Create { tenant, role, game, member, name } => {
            let [tenant, game_id, member, name] =
                [tenant, game, member, name].map(|given| given.clone().unwrap_or_default());
            let request = CreateKeyRequest { role: (*role).into(), name, game_id, member, tenant };
            let made = ask(arguments.client().await?.create_key(request)).await?;
            super::print(made.secret)?;
            let Key { id, tenant, .. } = made.key.unwrap_or_default();
            eprintln!("made the key {id} for {tenant:?}; keep it now, as it is not shown again");
        }
        Command::List { tenant } => list(arguments.client().await?, tenant.clone()).await?,
        Command::Revoke { id } => {
            ask(arguments.client().await?.revoke_key(RevokeKeyRequest { id: id.clone() })).await?;
            super::print(format!("revoked {id}"))?;
        }
        Command::First => super::print(first(&arguments.storage.settings()?)?)?,
    }
    Ok(Outcome::Fine)
}

impl Arguments {
    async fn client(&self) -> Result<KeyServiceClient<Peer>> {
        Ok(KeyServiceClient::new(match &self.server {
            Some(server) => connect(server, self.key.as_deref())?,
            None => {
                let settings = self.storage.settings()?;
                // Only a first key may begin a new folder. Otherwise it is a slip of the hand.
                if let Location::Folder(folder) = mesh::location(&settings)
                    && !loremesh_catalog::SCHEMA.file_in(&folder).is_file()
                    && !matches!(self.command, Command::Create { .. })
                {
                    bail!("{} is not a Loremesh data folder", folder.display());
                }
                Peer::local(mesh::whole(&settings).await?)
            }
        }))
    }
}

async fn list(mut keys: KeyServiceClient<Peer>, tenant: Option<String>) -> Result<()> {
    let me = ask(keys.get_caller(GetCallerRequest {})).await?;
    let mut request = ListKeysRequest {
        all_tenants: tenant.is_none() && me.role() == Role::Admin && me.tenant == DEFAULT_TENANT,
        tenant: tenant.unwrap_or_default(),
        ..ListKeysRequest::default()
    };
    let mut rows =
        vec![["ID", "TENANT", "ROLE", "MADE", "STATE", "GAME", "MEMBER", "NAME"].map(String::from)];
    loop {
        let page = ask(keys.list_keys(request.clone())).await?;
        rows.extend(page.keys.into_iter().map(row));
        if page.next_page_token.is_empty() {
            return print_table(&rows);
        }
        request.page_token = page.next_page_token;
    }
}

fn row(key: Key) -> [String; 8] {
    let role = key.role().word().into();
    let made = format!("{:.10}", key.create_time.unwrap_or_default().to_string());
    let state = if key.revoke_time.is_some() { "revoked" } else { "works" }.into();
    [key.id, key.tenant, role, made, state, key.game_id, key.member, key.name]
        .map(|cell: String| if cell.is_empty() { "-".into() } else { cell })
}

fn first(settings: &Settings) -> Result<String> {
    // A key that was made here would be one that no running catalog knows.
    if let Some(file) = settings.keys.admin_file.as_ref().filter(|file| !file.exists()) {
        bail!("{} is not there: the catalog makes it when it first starts", file.display());
    }
    settings.keys.admin()?.context("neither keys.admin nor keys.admin_file is set")
}

//! Making, listing, revoking and looking up keys.

use loremesh_diagnostics::Code;
use loremesh_proto::access::v1::Role;
use loremesh_proto::catalog::v1::key_lookup_service_server::KeyLookupService;
use loremesh_proto::catalog::v1::key_service_server::KeyService;
use loremesh_proto::catalog::v1::*;
use loremesh_proto::limits::{LONGEST_MEMBER_NAME, is_game_id};
use loremesh_runtime::settings::random_secret;
use loremesh_runtime::{
    Call, Caller, DEFAULT_TENANT, Error, Page, Result, caller, digest, serve_calls,
};
use loremesh_store::{Db, Location};

use crate::Catalog;
use crate::store::{KeyFilter, SCHEMA, Store};

const LONGEST_TENANT: usize = 63;
const LONGEST_TEXT: usize = 200;

serve_calls! {
    KeyService, Catalog,
    create_key(CreateKeyRequest) -> CreateKeyResponse;
    list_keys(ListKeysRequest) -> ListKeysResponse;
    revoke_key(RevokeKeyRequest) -> RevokeKeyResponse;
    get_caller(GetCallerRequest) -> GetCallerResponse;
}

serve_calls! {
    KeyLookupService, Catalog,
    look_up_key(LookUpKeyRequest) -> LookUpKeyResponse;
}

/// Makes `secret` an admin's key of the default tenant. One that was revoked stays revoked.
pub async fn adopt_admin_key(location: &Location, secret: &str) -> anyhow::Result<()> {
    let key = Key {
        tenant: DEFAULT_TENANT.into(),
        role: Role::Admin.into(),
        name: "from the settings".into(),
        ..Key::default()
    };
    let store = Store::new(Db::open(location, &SCHEMA).await?);
    store.insert_key(key, &digest(secret.as_bytes())).await?;
    Ok(())
}

impl Catalog {
    async fn create_key(&self, request: CreateKeyRequest) -> Result<CreateKeyResponse> {
        let caller = caller()?;
        check(&request)?;
        if request.role() > highest_managed(&caller) {
            return Err(Error::new(Code::Forbidden, "a GM may make only a player's key"));
        }
        let CreateKeyRequest { role, name, game_id, member, tenant } = request;
        let tenant = managed_tenant(&caller, &tenant)?.to_owned();
        Call::for_tenant(&tenant).scope(self.offer_samples()).await?;
        let (key, secret) =
            (Key { tenant, role, name, game_id, member, ..Key::default() }, random_secret());
        let key = self.store.insert_key(key, &digest(secret.as_bytes())).await?;
        tracing::info!(id = key.id, role = key.role().word(), by = caller.key_id, "made a key");
        Ok(CreateKeyResponse { secret, key: Some(key) })
    }

    async fn list_keys(&self, request: ListKeysRequest) -> Result<ListKeysResponse> {
        let (caller, page) = (caller()?, Page::new(request.page_size, &request.page_token)?);
        let tenant = match request.all_tenants {
            true if is_operator(&caller) => "",
            true => return Err(not_an_operator()),
            false => managed_tenant(&caller, &request.tenant)?,
        };
        let filter =
            KeyFilter { tenant, game_id: &request.game_id, highest_role: highest_managed(&caller) };
        let mut keys = self.store.keys(filter, &page).await?;
        let next_page_token = page.end(&mut keys, |key| key.id.clone());
        Ok(ListKeysResponse { keys, next_page_token })
    }

    async fn revoke_key(
        &self,
        RevokeKeyRequest { id }: RevokeKeyRequest,
    ) -> Result<RevokeKeyResponse> {
        let caller = caller()?;
        let is_managed = |key: Key| {
            managed_tenant(&caller, &key.tenant).is_ok() && key.role() <= highest_managed(&caller)
        };
        if !self.store.key(&id).await?.is_some_and(is_managed) {
            // Not quoted: it may be the key itself, given by mistake.
            return Err(Error::new(Code::UnknownKey, "there is no key with that id"));
        }
        self.store.revoke_key(&id).await?;
        tracing::info!(id, by = caller.key_id, "revoked a key");
        Ok(RevokeKeyResponse { key: self.store.key(&id).await? })
    }

    async fn get_caller(&self, _: GetCallerRequest) -> Result<GetCallerResponse> {
        let caller = caller()?;
        Ok(GetCallerResponse {
            tenant: caller.tenant.to_string(),
            role: caller.role.into(),
            game_id: caller.game_id.clone().unwrap_or_default(),
            member: caller.member.clone().unwrap_or_default(),
            key_id: caller.key_id.clone().unwrap_or_default(),
        })
    }

    async fn look_up_key(&self, request: LookUpKeyRequest) -> Result<LookUpKeyResponse> {
        let key = self.store.working_key(&request.digest).await?;
        Ok(LookUpKeyResponse { any_key: key.is_some() || self.store.has_any_key().await?, key })
    }
}

fn check(request: &CreateKeyRequest) -> Result<()> {
    let invalid = |message: &str| Err(Error::new(Code::InvalidArgument, message));
    let CreateKeyRequest { name, game_id, member, tenant, .. } = request;
    for (field, text, longest) in [
        ("tenant", tenant, LONGEST_TENANT),
        ("name", name, LONGEST_TEXT),
        ("game_id", game_id, LONGEST_TEXT),
        ("member", member, LONGEST_MEMBER_NAME),
    ] {
        // A member's name is measured as the party measures it.
        let (length, units) = match field {
            "member" => (loremesh_text::length(text), "characters"),
            _ => (text.len(), "bytes"),
        };
        if length > longest {
            return Err(Error::new(
                Code::Limit,
                format!("{field} may be {longest} {units} at most"),
            ));
        }
        if text.contains(char::is_control) || field != "name" && text.trim() != text {
            return invalid(&format!("{field} has a control character, or a space at one end"));
        }
    }
    match request.role() {
        Role::Unspecified => invalid("role must be ROLE_PLAYER, ROLE_GM or ROLE_ADMIN"),
        Role::Gm | Role::Admin if !game_id.is_empty() => {
            invalid("only a player's key can be limited to one game")
        }
        _ if game_id.is_empty() && !member.is_empty() => {
            invalid("a key that is limited to a member must name their game")
        }
        _ if !game_id.is_empty() && !is_game_id(game_id) => invalid(&format!(
            "{game_id:?} is not a game's id, which is 32 hex digits; `loremesh games list` shows them"
        )),
        _ if !member.is_empty() && loremesh_text::name_key(member).is_empty() => {
            invalid("no member can have that name: it needs a letter or a digit")
        }
        _ => Ok(()),
    }
}

fn highest_managed(caller: &Caller) -> Role {
    if caller.role == Role::Admin { Role::Admin } else { Role::Player }
}

fn is_operator(caller: &Caller) -> bool {
    caller.role == Role::Admin && &*caller.tenant == DEFAULT_TENANT
}

/// The tenant that a request names, which is the caller's own if it names none.
fn managed_tenant<'a>(caller: &'a Caller, named: &'a str) -> Result<&'a str> {
    let tenant = if named.is_empty() { &caller.tenant } else { named };
    (tenant == &*caller.tenant || is_operator(caller)).then_some(tenant).ok_or_else(not_an_operator)
}

fn not_an_operator() -> Error {
    let message = format!("only an admin of the tenant {DEFAULT_TENANT:?} manages other tenants");
    Error::new(Code::Forbidden, message)
}

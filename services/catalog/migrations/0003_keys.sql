-- A revoked key keeps its row, so that revoking the last one does not open the server again.
CREATE TABLE api_keys (
    -- Ids sort by when they were made.
    id         TEXT   NOT NULL PRIMARY KEY,
    tenant     TEXT   NOT NULL,
    -- The key's SHA-256. The key itself is kept nowhere.
    digest     TEXT   NOT NULL UNIQUE,
    -- A loremesh.access.v1.Role.
    role       BIGINT NOT NULL,
    name       TEXT   NOT NULL,
    -- Each is empty unless the key is limited to one.
    game       TEXT   NOT NULL,
    member     TEXT   NOT NULL,
    -- In seconds since 1970; 0 while the key works.
    created_at BIGINT NOT NULL,
    revoked_at BIGINT NOT NULL
);

CREATE INDEX api_keys_of_tenant ON api_keys (tenant, id);

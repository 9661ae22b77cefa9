-- Content never changes, and is named by its SHA-256.
CREATE TABLE contents (
    tenant  TEXT  NOT NULL,
    digest  TEXT  NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (tenant, digest)
);

CREATE TABLE documents (
    tenant       TEXT   NOT NULL,
    id           TEXT   NOT NULL,
    -- 0 for anything but a ruleset or a tile pack.
    version      BIGINT NOT NULL,
    kind         TEXT   NOT NULL,
    listed       BIGINT NOT NULL,
    digest       TEXT   NOT NULL,
    -- A world's story, or empty.
    story_digest TEXT   NOT NULL,
    -- A loremesh.catalog.v1.Document.
    card         BYTEA  NOT NULL,
    -- The map pack that a world came in, or empty. The two have the same version.
    map_pack_id  TEXT   NOT NULL DEFAULT '',
    PRIMARY KEY (tenant, id, version)
);

-- A row for each tenant that has been given the sample campaign, which it may then remove.
CREATE TABLE sampled (
    tenant TEXT NOT NULL PRIMARY KEY
);

CREATE TABLE languages (
    tenant TEXT NOT NULL PRIMARY KEY,
    main   TEXT NOT NULL,
    -- Each code between spaces.
    others TEXT NOT NULL
);

-- Kept beside a ruleset's version, and no part of its digest.
CREATE TABLE translations (
    tenant      TEXT   NOT NULL,
    id          TEXT   NOT NULL,
    version     BIGINT NOT NULL,
    language    TEXT   NOT NULL,
    digest      TEXT   NOT NULL,
    -- As the index listed it; empty for an import.
    pack_sha256 TEXT   NOT NULL,
    content     BYTEA  NOT NULL,
    PRIMARY KEY (tenant, id, version, language)
);

-- Of the package that a ruleset's version last came in, as JSON.
CREATE TABLE manifests (
    tenant   TEXT   NOT NULL,
    id       TEXT   NOT NULL,
    version  BIGINT NOT NULL,
    manifest TEXT   NOT NULL,
    PRIMARY KEY (tenant, id, version)
);

CREATE TABLE package_indexes (
    tenant TEXT NOT NULL,
    url    TEXT NOT NULL,
    PRIMARY KEY (tenant, url)
);

CREATE TABLE installs (
    tenant     TEXT  NOT NULL,
    package_id TEXT  NOT NULL,
    ruleset_id TEXT  NOT NULL,
    -- A version that is not offered as an update, or empty.
    declined   TEXT  NOT NULL,
    -- A loremesh.catalog.v1.Install.
    record     BYTEA NOT NULL,
    PRIMARY KEY (tenant, package_id),
    UNIQUE (tenant, ruleset_id)
);

-- A family with no row is drawn with its built-in pack.
CREATE TABLE tile_choices (
    tenant  TEXT NOT NULL,
    family  TEXT NOT NULL,
    pack_id TEXT NOT NULL,
    PRIMARY KEY (tenant, family)
);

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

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
    -- 0 for anything but a ruleset.
    version      BIGINT NOT NULL,
    kind         TEXT   NOT NULL,
    listed       BIGINT NOT NULL,
    digest       TEXT   NOT NULL,
    -- A world's story, or empty.
    story_digest TEXT   NOT NULL,
    -- A loremesh.catalog.v1.Document.
    card         BYTEA  NOT NULL,
    PRIMARY KEY (tenant, id, version)
);

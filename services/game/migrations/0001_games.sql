-- Times are milliseconds since 1970. BYTEA columns hold messages of loremesh/game/v1/stored.proto.

CREATE TABLE games (
    tenant       TEXT   NOT NULL,
    id           TEXT   NOT NULL,
    name         TEXT   NOT NULL,
    revision     BIGINT NOT NULL,
    head         BIGINT NOT NULL,
    setup        BYTEA  NOT NULL,
    -- Edits are not play, so these live here and not in an entry.
    world_digest TEXT   NOT NULL,
    story_digest TEXT   NOT NULL,
    -- The token of an exclusive draft, and when it expires.
    held_by      TEXT   NOT NULL,
    held_until   BIGINT NOT NULL,
    updated_at   BIGINT NOT NULL,
    -- How many messages have ever been said, which numbers them.
    said_count   BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (tenant, id)
);

-- An entry's id is the revision that made it. An id of 0 is no entry.
CREATE TABLE entries (
    tenant        TEXT   NOT NULL,
    game          TEXT   NOT NULL,
    id            BIGINT NOT NULL,
    parent        BIGINT NOT NULL,
    turn_count    BIGINT NOT NULL,
    previous_turn BIGINT NOT NULL,
    latest_turn   BIGINT NOT NULL,
    latest_reply  BIGINT NOT NULL,
    -- Each is the hash of a row of `states`, and then any patch on that.
    story_state   BYTEA  NOT NULL,
    world_state   BYTEA  NOT NULL,
    rules_state   BYTEA  NOT NULL,
    carry         BYTEA  NOT NULL,
    turn          BYTEA  NOT NULL,
    PRIMARY KEY (tenant, game, id),
    FOREIGN KEY (tenant, game) REFERENCES games ON DELETE CASCADE
);
CREATE INDEX entries_by_parent ON entries (tenant, game, parent, id, latest_turn);

CREATE TABLE states (
    tenant  TEXT  NOT NULL,
    game    TEXT  NOT NULL,
    hash    BYTEA NOT NULL,
    content BYTEA NOT NULL,
    PRIMARY KEY (tenant, game, hash),
    FOREIGN KEY (tenant, game) REFERENCES games ON DELETE CASCADE
);

-- Hand edits of the party, numbered from 1, in a form that only the rules read.
CREATE TABLE party_edits (
    tenant  TEXT   NOT NULL,
    game    TEXT   NOT NULL,
    number  BIGINT NOT NULL,
    content BYTEA  NOT NULL,
    PRIMARY KEY (tenant, game, number),
    FOREIGN KEY (tenant, game) REFERENCES games ON DELETE CASCADE
);

CREATE TABLE checkpoints (
    tenant TEXT   NOT NULL,
    game   TEXT   NOT NULL,
    name   TEXT   NOT NULL,
    entry  BIGINT NOT NULL,
    PRIMARY KEY (tenant, game, name),
    FOREIGN KEY (tenant, game) REFERENCES games ON DELETE CASCADE
);

CREATE TABLE drafts (
    tenant     TEXT   NOT NULL,
    game       TEXT   NOT NULL,
    token      TEXT   NOT NULL,
    -- The entry that it follows.
    parent     BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    content    BYTEA  NOT NULL,
    PRIMARY KEY (tenant, game, token),
    FOREIGN KEY (tenant, game) REFERENCES games ON DELETE CASCADE
);

-- No foreign key: the receipt for deleting a game outlives it, and one for creating has no game.
CREATE TABLE receipts (
    tenant      TEXT   NOT NULL,
    game        TEXT   NOT NULL,
    id          TEXT   NOT NULL,
    expires_at  BIGINT NOT NULL,
    fingerprint BYTEA  NOT NULL,
    response    BYTEA  NOT NULL,
    PRIMARY KEY (tenant, game, id)
);
CREATE INDEX receipts_by_expiry ON receipts (expires_at);

-- Messages that wait for the next turn.
CREATE TABLE said (
    tenant  TEXT   NOT NULL,
    game    TEXT   NOT NULL,
    number  BIGINT NOT NULL,
    content BYTEA  NOT NULL,
    PRIMARY KEY (tenant, game, number),
    FOREIGN KEY (tenant, game) REFERENCES games ON DELETE CASCADE
);

-- The head at each revision that made no entry. At any other, it was the entry of that id.
CREATE TABLE head_moves (
    tenant   TEXT   NOT NULL,
    game     TEXT   NOT NULL,
    revision BIGINT NOT NULL,
    head     BIGINT NOT NULL,
    PRIMARY KEY (tenant, game, revision),
    FOREIGN KEY (tenant, game) REFERENCES games ON DELETE CASCADE
);

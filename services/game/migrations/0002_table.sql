-- How many messages have ever been said, which numbers them.
ALTER TABLE games ADD COLUMN said_count BIGINT NOT NULL DEFAULT 0;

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

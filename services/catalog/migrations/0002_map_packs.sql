-- The map pack that a world came in, or empty. The two have the same version.
ALTER TABLE documents ADD COLUMN map_pack_id TEXT NOT NULL DEFAULT '';

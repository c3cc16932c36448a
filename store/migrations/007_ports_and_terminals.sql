-- The ports that have a URL. See PortRow in store/records.hpp.
CREATE TABLE ports (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    screen_id TEXT NOT NULL,
    port INTEGER NOT NULL,
    access TEXT NOT NULL,
    url_secret TEXT NOT NULL,
    token_secret TEXT NOT NULL,
    created_by TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX ports_by_screen ON ports (screen_id, port);

-- A restored screen does not get its ports back.
CREATE TRIGGER ports_end_with_screen AFTER UPDATE OF deleted_at ON screens WHEN new.deleted_at IS NOT NULL BEGIN
    DELETE FROM ports WHERE screen_id = new.id;
END;

ALTER TABLE commands ADD COLUMN interactive INTEGER NOT NULL DEFAULT 0;
ALTER TABLE commands ADD COLUMN on_terminal INTEGER NOT NULL DEFAULT 0;
ALTER TABLE commands ADD COLUMN private_to TEXT;
ALTER TABLE commands ADD COLUMN person_typed INTEGER NOT NULL DEFAULT 0;

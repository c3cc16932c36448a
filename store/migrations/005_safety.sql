-- The values that a screen's or a template's disk may hold, though they are not its secrets now: those that were
-- replaced, deleted or taken from it, and those of the screen that it was copied from. They stay masked. Triggers keep
-- the table, so that a change counts whether it comes from the API, the command line or another host.
CREATE TABLE old_secrets (
    holder_id TEXT NOT NULL,
    name TEXT NOT NULL,
    sealed BLOB NOT NULL,
    UNIQUE (holder_id, name, sealed)
) STRICT;

-- Each call on a screen opens all of its values, so a token that is rotated must not add them without limit.
CREATE TRIGGER old_secrets_limited AFTER INSERT ON old_secrets BEGIN
    DELETE FROM old_secrets WHERE rowid IN (
        SELECT rowid FROM old_secrets WHERE holder_id = new.holder_id AND name = new.name
        ORDER BY rowid DESC LIMIT -1 OFFSET 100);
END;

-- A row that is inserted here adds a secret to all that it was for.
CREATE VIEW retired_secrets (name, sealed, screen_ids) AS SELECT NULL, NULL, NULL WHERE 0;
CREATE TRIGGER secret_retired INSTEAD OF INSERT ON retired_secrets BEGIN
    INSERT INTO old_secrets
        SELECT id, new.name, new.sealed FROM screens
        WHERE (has_disk = 1 OR deleted_at IS NULL)
          AND (new.screen_ids IS NULL OR id IN (SELECT value FROM json_each(new.screen_ids)))
        UNION
        SELECT id, new.name, new.sealed FROM saves WHERE kind = 'template' AND new.screen_ids IS NULL
        ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER secret_replaced AFTER UPDATE ON secrets
WHEN old.sealed <> new.sealed OR old.screen_ids IS NOT new.screen_ids BEGIN
    INSERT INTO retired_secrets VALUES (old.id, old.sealed, old.screen_ids);
END;
CREATE TRIGGER secret_removed AFTER DELETE ON secrets BEGIN
    INSERT INTO retired_secrets VALUES (old.id, old.sealed, old.screen_ids);
END;

-- A row that is inserted here gives a copy what its original may hold. Secrets for all screens need no row.
CREATE VIEW copied_disks (copy_id, original_id) AS SELECT NULL, NULL WHERE 0;
CREATE TRIGGER disk_copied INSTEAD OF INSERT ON copied_disks WHEN new.original_id IS NOT NULL BEGIN
    INSERT INTO old_secrets
        SELECT new.copy_id, name, sealed FROM old_secrets WHERE holder_id = new.original_id ORDER BY rowid
        ON CONFLICT DO NOTHING;
    INSERT INTO old_secrets
        SELECT new.copy_id, secrets.id, sealed FROM secrets, json_each(screen_ids) AS given
        WHERE given.value = new.original_id AND (SELECT has_secrets FROM screens WHERE id = new.original_id)
        ON CONFLICT DO NOTHING;
END;

-- Each copy is noted when it is asked for, as its original may then be deleted, and again when it has been made, as its
-- original may have got another secret meanwhile.
CREATE TRIGGER screen_begun AFTER INSERT ON screens BEGIN
    INSERT INTO copied_disks VALUES (new.id, coalesce(new.parent_id, new.template_id));
END;
CREATE TRIGGER screen_got_disk AFTER UPDATE ON screens WHEN new.has_disk AND NOT old.has_disk BEGIN
    INSERT INTO copied_disks VALUES (new.id, new.parent_id);
END;
CREATE TRIGGER template_begun AFTER INSERT ON saves WHEN new.kind = 'template' BEGIN
    INSERT INTO copied_disks VALUES (new.id, new.screen_id);
END;
CREATE TRIGGER template_made AFTER UPDATE ON saves WHEN new.kind = 'template' AND old.state = 'saving' BEGIN
    INSERT INTO copied_disks VALUES (new.id, new.screen_id);
END;

CREATE TRIGGER screen_purged AFTER UPDATE ON screens WHEN new.deleted_at IS NOT NULL AND NOT new.has_disk BEGIN
    DELETE FROM old_secrets WHERE holder_id = new.id;
END;
CREATE TRIGGER save_removed AFTER DELETE ON saves BEGIN
    DELETE FROM old_secrets WHERE holder_id = old.id;
END;

-- The copies that exist already, oldest first, so that a copy of a copy gets what both may hold.
INSERT INTO copied_disks
    SELECT id, original_id FROM (
        SELECT id, coalesce(parent_id, template_id) AS original_id, created_at FROM screens
        WHERE has_disk = 1 OR deleted_at IS NULL
        UNION ALL
        SELECT id, screen_id, created_at FROM saves WHERE kind = 'template')
    ORDER BY created_at;

-- For waiting until a person has come and gone.
CREATE INDEX history_of_control ON history (screen_id, seq) WHERE kind IN ('control.taken', 'control.released');

ALTER TABLE commands ADD COLUMN out_of_memory INTEGER NOT NULL DEFAULT 0;

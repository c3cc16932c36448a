-- With history_by_actor, these make any mix of filters one range for each type of actor, so a filter that matches
-- rarely reads no more than one that matches often. A call that succeeds and has no run writes to none of them.
DROP INDEX history_by_screen;
DROP INDEX history_by_run;
DROP INDEX history_errors;
CREATE INDEX history_by_run ON history (screen_id, run, actor ->> 'type', seq) WHERE run IS NOT NULL;
CREATE INDEX history_errors ON history (screen_id, actor ->> 'type', seq) WHERE result <> 'ok';
CREATE INDEX history_errors_by_run ON history (screen_id, run, actor ->> 'type', seq)
    WHERE result <> 'ok' AND run IS NOT NULL;

CREATE INDEX screens_kept ON screens (seq) WHERE has_disk = 1 AND deleted_at IS NOT NULL;
CREATE INDEX sessions_by_user ON sessions (user_id);
CREATE INDEX versions_of_sessions ON versions (version) WHERE name GLOB 'sessions/*';

-- The screenshot whose name the image's file has, if that is an earlier one.
ALTER TABLE screenshots ADD COLUMN image_id TEXT;
-- A later screenshot has the same file, and answers for its bytes and its removal.
ALTER TABLE screenshots ADD COLUMN passed_on INTEGER NOT NULL DEFAULT 0;

-- What counts against each budget.
CREATE TABLE usage (
    image_bytes INTEGER NOT NULL,
    output_bytes INTEGER NOT NULL
) STRICT;
INSERT INTO usage VALUES (
    (SELECT coalesce(sum(saved_bytes), 0) FROM screenshots WHERE saved_bytes IS NOT NULL),
    (SELECT coalesce(sum(length(stdout) + length(stderr)), 0) FROM commands
     WHERE length(stdout) + length(stderr) > 4096));

CREATE TRIGGER image_saved AFTER INSERT ON screenshots WHEN new.saved_bytes AND NOT new.passed_on BEGIN
    UPDATE usage SET image_bytes = image_bytes + new.saved_bytes;
END;
CREATE TRIGGER image_changed AFTER UPDATE ON screenshots BEGIN
    UPDATE usage SET image_bytes = image_bytes - iif(old.passed_on, 0, coalesce(old.saved_bytes, 0))
                                               + iif(new.passed_on, 0, coalesce(new.saved_bytes, 0));
END;
CREATE TRIGGER image_deleted AFTER DELETE ON screenshots WHEN old.saved_bytes AND NOT old.passed_on BEGIN
    UPDATE usage SET image_bytes = image_bytes - old.saved_bytes;
END;

CREATE TRIGGER output_saved AFTER INSERT ON commands WHEN length(new.stdout) + length(new.stderr) > 4096 BEGIN
    UPDATE usage SET output_bytes = output_bytes + length(new.stdout) + length(new.stderr);
END;
CREATE TRIGGER output_came AFTER UPDATE ON commands WHEN length(new.stdout) + length(new.stderr) > 4096 BEGIN
    UPDATE usage SET output_bytes = output_bytes + length(new.stdout) + length(new.stderr);
END;
CREATE TRIGGER output_went AFTER UPDATE ON commands WHEN length(old.stdout) + length(old.stderr) > 4096 BEGIN
    UPDATE usage SET output_bytes = output_bytes - length(old.stdout) - length(old.stderr);
END;
CREATE TRIGGER output_deleted AFTER DELETE ON commands WHEN length(old.stdout) + length(old.stderr) > 4096 BEGIN
    UPDATE usage SET output_bytes = output_bytes - length(old.stdout) - length(old.stderr);
END;

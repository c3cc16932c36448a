-- The step from which an unfinished operation resumes. See Step in store/records.hpp.
ALTER TABLE operations ADD COLUMN step TEXT;

-- Earlier releases worked the step out from the progress text and the screen's state_reason.
UPDATE operations SET step = CASE
        WHEN operations.kind IN ('screen.snapshot', 'template.create', 'screen.save_for_fork') THEN 'save'
        WHEN operations.kind = 'screen.pause' THEN 'save_memory'
        WHEN operations.kind = 'screen.stop' THEN iif(state_reason IS 'forced', 'power_off', 'shut_down')
        WHEN operations.kind = 'screen.delete' THEN
            CASE state_reason WHEN 'was_paused' THEN 'save_memory' WHEN 'was_running' THEN 'shut_down' ELSE 'power_off' END
        WHEN operations.kind = 'screen.reset' THEN
            CASE WHEN progress IS NULL THEN 'find_source' WHEN progress = 'replacing the disk' THEN 'replace_disk' ELSE 'boot' END
        WHEN NOT has_disk THEN 'make_disk'
        WHEN operations.kind = 'screen.restart' AND state = 'starting' THEN 'drop_memory'
        WHEN operations.kind = 'screen.restart' AND coalesce(progress, 'shutting down') = 'shutting down' THEN 'shut_down'
        ELSE 'boot'
    END
    FROM screens WHERE screens.operation_id = operations.id AND done_at IS NULL;
UPDATE screens SET state_reason = NULL WHERE state_reason IN ('was_running', 'was_paused', 'forced');

-- The order of the events on this server. An event is a row of history that is not a call. History's own `seq` cannot
-- serve as a reader's cursor, because SQLite gives its numbers out again once the newest rows have been pruned.
CREATE TABLE events (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    history_seq INTEGER NOT NULL UNIQUE
) STRICT;
CREATE TRIGGER event_added AFTER INSERT ON history WHEN new.kind <> 'call' BEGIN
    INSERT INTO events (history_seq) VALUES (new.seq);
END;
CREATE TRIGGER event_pruned AFTER DELETE ON history WHEN old.kind <> 'call' BEGIN
    DELETE FROM events WHERE history_seq = old.seq;
END;

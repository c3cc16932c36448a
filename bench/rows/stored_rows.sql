-- Fills a state's database in proportion to its history. First make the temporary table `size (rows, now)`.
-- All is recent, so that none of it is pruned. The screen scr_00000000000000000001 has half of the history.

-- Ids are scattered, as real ones are.
CREATE TEMP TABLE numbers AS
    WITH RECURSIVE counter (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter WHERE n < (SELECT rows FROM size))
    SELECT n, printf('%020d', n * 2654435761 % 4294967296) AS tail, now - 3600000 + n * 3600000 / rows AS at,
           printf('scr_%020d', iif(n % 2, 1, 1 + n / 2 % max(rows / 1000, 1))) AS screen
    FROM counter, size;
CREATE TEMP VIEW agent AS SELECT '{"type":"api_key","id":"key_00000000000000000001","name":"agent"}' AS actor;

-- For each 1,000 rows: a stopped screen, a deleted one that can be restored, and eight that are gone.
INSERT INTO screens (id, name, kind, color, labels, history_detail, image, vcpu, memory_mb, disk_gb, width, height,
                     egress, allowed, os, profile, state, has_disk, incarnation, boot_id, input_seq, person_pasted,
                     has_secrets, created_by, created_at, updated_at, deleted_at)
    SELECT printf('scr_%020d', n), 'screen-' || n, 'persistent', 'green', '{"team":"qa"}', 1, 'debian-12-desktop',
           2, 4096, 32, 1920, 1080, 'none', '[]', 'linux', 'linux', iif(n <= live, 'stopped', 'deleted'),
           n <= 2 * live, 1, '', 0, 0, 0, actor, at, at, iif(n <= live, NULL, at)
    FROM numbers, agent, (SELECT max(rows / 1000, 1) AS live FROM size) WHERE n <= 10 * live;

-- Only the oldest row has the run 'rare', and none is the system's. No error is a person's or in the
-- run 'common', though there are many of each.
INSERT INTO history (id, screen_id, at, kind, operation, actor, run, summary, params, result, duration_ms,
                     screenshot_id, request_id)
    SELECT 'evt_' || tail, screen, at, 'call', 'click',
           iif(n % 10 = 3, '{"type":"person","id":"usr_00000000000000000001","name":"ada"}', actor),
           CASE WHEN n = 1 THEN 'rare' WHEN n % 10 IN (5, 7) THEN 'common' END, 'click 600,400', '{"x":600,"y":400}',
           iif(n % 10 = 9, 'CONTROL_HELD', 'ok'), 10, iif(n % 4 < 2, 'shot_' || tail, NULL), 'req_' || tail
    FROM numbers, agent;

INSERT INTO screenshots (id, screen_id, incarnation, input_seq, format, width, height, space_width, space_height,
                         desktop_width, desktop_height, captured_at, saved_bytes)
    SELECT 'shot_' || tail, screen, 1, n, 'png', 1280, 720, 1280, 720, 1920, 1080, at, 10000
    FROM numbers WHERE n % 4 < 2;

CREATE TEMP VIEW tenth AS SELECT * FROM numbers WHERE n % 20 < 2;

INSERT INTO operations (id, screen_id, kind, status, actor, request_id, created_at, updated_at, done_at)
    SELECT 'op_' || tail, screen, 'screen.start', 'succeeded', actor, 'req_' || tail, at, at, at FROM tenth, agent;

INSERT INTO commands (id, screen_id, incarnation, command, status, exit_code, started_at, ended_at, duration_ms,
                      stdout_offset, stderr_offset, stdout, stderr)
    SELECT 'ex_' || tail, screen, 1, 'ls', 'exited', 0, at, at, 30, 0, 0, zeroblob(iif(n % 100, 40, 5000)), x''
    FROM tenth;

INSERT INTO idempotency (id, fingerprint, expires_at, reply) SELECT tail, tail, at + 86400000, '{}' FROM tenth;

INSERT INTO saves (id, kind, state, screen_id, image, vcpu, memory_mb, disk_gb, width, height, egress, allowed, os,
                   profile, with_memory, has_secrets, size_bytes, screens_started, created_at)
    SELECT 'snap_' || tail, 'snapshot', 'ready', screen, 'debian-12-desktop', 2, 4096, 32, 1920, 1080, 'none', '[]',
           'linux', 'linux', 1, 0, 500000000, 0, at
    FROM numbers WHERE n % 200 < 2;

INSERT INTO sessions (id, user_id, expires_at)
    SELECT tail, 'usr_00000000000000000001', at + 86400000 FROM numbers WHERE n % 100 = 0;

INSERT INTO keys (id, name, hash, permissions, created_at, revoked_at)
    SELECT 'key_' || tail, 'job-' || n, tail, '["read"]', at, at FROM numbers WHERE n % 100 = 0;

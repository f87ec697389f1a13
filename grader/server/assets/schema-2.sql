-- Version 2: whole histories, teams, and a freeze that holds names too.

ALTER TABLE boards DROP COLUMN uploads;
ALTER TABLE boards ADD COLUMN names TEXT; -- the assignment's board.names
UPDATE boards SET names = CASE
    WHEN EXISTS (SELECT 1 FROM students WHERE board = boards.name AND name = id) THEN 'id'
    WHEN EXISTS (SELECT 1 FROM students WHERE board = boards.name AND name <> pseudonym)
    THEN 'nickname' ELSE 'pseudonym' END;

ALTER TABLE students ADD COLUMN folded_id TEXT; -- the same in any letter case
ALTER TABLE students ADD COLUMN team TEXT NOT NULL DEFAULT ''; -- teammates have the same name
ALTER TABLE students ADD COLUMN excused INTEGER NOT NULL DEFAULT 0;
ALTER TABLE students ADD COLUMN due TEXT; -- the last moment that is not late
ALTER TABLE students ADD COLUMN gflops REAL; -- of the graded attempt
ALTER TABLE students ADD COLUMN sequence INTEGER NOT NULL DEFAULT 0; -- of the upload that named them
ALTER TABLE students ADD COLUMN dropped INTEGER NOT NULL DEFAULT 0; -- their run no longer has the id
-- Their last upload had no history, so all that is known is that its attempt is the graded one.
ALTER TABLE students ADD COLUMN last_is_graded INTEGER NOT NULL DEFAULT 1;
-- The number of the attempt that the board shows, or 0. It is null until the server has chosen.
ALTER TABLE students ADD COLUMN shown INTEGER;
UPDATE students SET folded_id = fold(id), gflops = (
    SELECT gflops FROM attempts WHERE student = key ORDER BY upload DESC LIMIT 1);
DROP INDEX students_by_folded_id;
DROP INDEX students_by_nickname;
CREATE INDEX students_by_folded_id ON students (board, folded_id);
CREATE INDEX students_by_name ON students (board, name);

-- Each student's history, oldest first. The same source may stand in it twice.
ALTER TABLE attempts RENAME TO attempts_1;
CREATE TABLE attempts (
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    number INTEGER NOT NULL,
    setup TEXT NOT NULL,
    source TEXT NOT NULL,
    uploaded TEXT NOT NULL,
    submitted TEXT,
    verdict TEXT NOT NULL,
    score REAL,
    gflops REAL,
    gflops_low REAL,
    gflops_high REAL,
    cases TEXT NOT NULL,
    holds TEXT NOT NULL, -- a kernel, the handout's skeleton, or nothing
    chosen INTEGER NOT NULL, -- by staff
    practice INTEGER NOT NULL,
    PRIMARY KEY (student, number)
);
INSERT INTO attempts
SELECT student, row_number() OVER (PARTITION BY student ORDER BY upload), setup, source, uploaded,
    submitted, verdict, score, gflops, gflops_low, gflops_high, cases, 'kernel', 0, 0
FROM attempts_1;
DROP TABLE attempts_1;

-- Each student's entry as it stood when their board was frozen. The unranked have no speed.
CREATE TABLE frozen_entries (
    student INTEGER PRIMARY KEY REFERENCES students ON DELETE CASCADE,
    name TEXT NOT NULL,
    off_board INTEGER NOT NULL,
    excused INTEGER NOT NULL,
    gflops REAL,
    gflops_low REAL,
    gflops_high REAL,
    cases TEXT
);
INSERT INTO frozen_entries
SELECT key, name, off_board, 0, t.gflops, gflops_low, gflops_high, cases
FROM students LEFT JOIN frozen_times t ON student = key
WHERE board IN (SELECT name FROM boards WHERE frozen IS NOT NULL);
DROP TABLE frozen_times;

-- The keyed digest of the folded id. Version 1's rows get it when an upload next names them.
ALTER TABLE forgotten ADD COLUMN folded_mark TEXT;
CREATE INDEX forgotten_by_folded_mark ON forgotten (board, folded_mark);

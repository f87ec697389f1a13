-- Version 1 of the server's database. Times are UTC, as in 2030-01-31T09:00:00Z.

CREATE TABLE server (key TEXT NOT NULL);

CREATE TABLE tokens (
    name TEXT PRIMARY KEY NOT NULL,
    digest TEXT NOT NULL,
    created TEXT NOT NULL
);

-- Each board, as its last upload described it.
CREATE TABLE boards (
    name TEXT PRIMARY KEY NOT NULL,
    head TEXT NOT NULL, -- the upload's "board" object
    setup TEXT NOT NULL,
    run TEXT NOT NULL,
    digest TEXT NOT NULL, -- of the upload's body
    uploads INTEGER NOT NULL, -- how many have changed the board
    frozen TEXT, -- since when
    frozen_head TEXT
);

-- The last upload that a board took from each run folder.
CREATE TABLE runs (
    board TEXT NOT NULL REFERENCES boards ON DELETE CASCADE,
    run TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    PRIMARY KEY (board, run)
);

CREATE TABLE students (
    key INTEGER PRIMARY KEY,
    board TEXT NOT NULL REFERENCES boards ON DELETE CASCADE,
    id TEXT NOT NULL,
    pseudonym TEXT NOT NULL COLLATE NOCASE,
    nickname TEXT NOT NULL DEFAULT '' COLLATE NOCASE,
    name TEXT NOT NULL DEFAULT '', -- whichever of those three the public sees
    link TEXT NOT NULL UNIQUE,
    off_board INTEGER NOT NULL DEFAULT 0, -- by the roster
    hidden INTEGER NOT NULL DEFAULT 0, -- by staff
    verdict TEXT,
    score REAL,
    maximum REAL,
    feedback TEXT,
    run TEXT, -- the run folder that last named them
    cutoff TEXT, -- no kernel handed in after this counts
    UNIQUE (board, id),
    UNIQUE (board, pseudonym)
);
CREATE INDEX students_by_folded_id ON students (board, id COLLATE NOCASE);
CREATE INDEX students_by_nickname ON students (board, nickname);

-- Each kernel that a student has had uploaded. A regrade replaces its row.
CREATE TABLE attempts (
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    setup TEXT NOT NULL,
    source TEXT NOT NULL,
    upload INTEGER NOT NULL, -- boards.uploads when it last became the student's kernel
    uploaded TEXT NOT NULL,
    verdict TEXT NOT NULL,
    score REAL,
    gflops REAL,
    gflops_low REAL,
    gflops_high REAL,
    cases TEXT NOT NULL,
    submitted TEXT, -- when it was first handed in, if that is known
    PRIMARY KEY (student, setup, source)
);

-- The times that counted when a board was frozen.
CREATE TABLE frozen_times (
    student INTEGER PRIMARY KEY REFERENCES students ON DELETE CASCADE,
    gflops REAL NOT NULL,
    gflops_low REAL,
    gflops_high REAL,
    cases TEXT NOT NULL
);

-- Students whose data was deleted, by a keyed digest, so that an upload does not bring it back.
CREATE TABLE forgotten (
    board TEXT NOT NULL REFERENCES boards ON DELETE CASCADE,
    mark TEXT NOT NULL,
    PRIMARY KEY (board, mark)
);

-- Version 3: the queue. Whatever belongs to a student goes when their row does.

ALTER TABLE tokens ADD COLUMN role TEXT NOT NULL DEFAULT 'staff';

CREATE TABLE paused_queues (board TEXT PRIMARY KEY NOT NULL REFERENCES boards ON DELETE CASCADE);

-- Each submission that a student has sent, once.
CREATE TABLE sources (
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    source TEXT NOT NULL, -- the hash that a run folder gives it
    files TEXT NOT NULL, -- a list in JSON
    PRIMARY KEY (student, source)
);

-- What a worker last said of it.
CREATE TABLE answers (
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    source TEXT NOT NULL,
    edition TEXT NOT NULL, -- of the assignment
    verdict TEXT NOT NULL,
    gflops REAL,
    points REAL,
    maximum REAL,
    report TEXT NOT NULL,
    result TEXT NOT NULL, -- in JSON
    PRIMARY KEY (student, source)
);

CREATE TABLE jobs (
    number INTEGER PRIMARY KEY AUTOINCREMENT, -- in order of arrival
    job TEXT NOT NULL UNIQUE,
    board TEXT NOT NULL,
    student INTEGER NOT NULL REFERENCES students ON DELETE CASCADE,
    name TEXT NOT NULL, -- what the student calls the kernel's file
    source TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    submitted TEXT NOT NULL,
    hands_in INTEGER NOT NULL,
    repeated INTEGER NOT NULL, -- the student had sent this source before, so it is not charged
    inbox INTEGER NOT NULL, -- a run folder needs it even if no worker ever takes it
    state TEXT NOT NULL,
    -- Waiting jobs go in order of these two.
    last_served INTEGER NOT NULL, -- the student's highest `served`, or 0
    waiting_since INTEGER NOT NULL, -- its number, or that of the first job that it replaced
    served INTEGER, -- counts up as workers take jobs
    worker TEXT,
    started REAL, -- in seconds since 1970
    seconds REAL, -- from then until it was done
    tries INTEGER NOT NULL DEFAULT 0, -- that gave no answer
    problem TEXT -- with the last of them
);
CREATE INDEX jobs_by_student ON jobs (student, submitted);
CREATE INDEX jobs_by_state ON jobs (board, state, last_served, waiting_since);
CREATE INDEX jobs_by_service ON jobs (board, served);
CREATE INDEX jobs_in_inbox ON jobs (board, inbox);

CREATE TABLE workers (
    board TEXT NOT NULL REFERENCES boards ON DELETE CASCADE,
    worker TEXT NOT NULL,
    token TEXT NOT NULL, -- its name
    device TEXT NOT NULL,
    slots INTEGER NOT NULL,
    seen REAL NOT NULL, -- in seconds since 1970
    PRIMARY KEY (board, worker)
);

-- Version 4: the keyed digest of a student's id at the course site. When a roster gives the student
-- another id, this tells that they were hidden or forgotten.
ALTER TABLE students ADD COLUMN site_mark TEXT;
ALTER TABLE forgotten ADD COLUMN site_mark TEXT;
CREATE INDEX hidden_students ON students (board) WHERE hidden;

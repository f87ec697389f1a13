-- From version 1 to version 2.

ALTER TABLE students ADD COLUMN run TEXT; -- the run folder that last named them
ALTER TABLE students ADD COLUMN cutoff TEXT; -- no kernel handed in after this counts
ALTER TABLE attempts ADD COLUMN submitted TEXT; -- when it was first handed in, if that is known

/* An attempt: one thing that a student handed in at one time. */
#pragma once

#include "grader/sheet/date.h"
#include "grader/sheet/site.h"
#include "grader/store/hash.h"

#define ATTEMPT_ID_LONGEST 127 /* bytes; a longer id is cut, and a name too */

enum attempt_state {
    ATTEMPT_READY,
    ATTEMPT_EMPTY,   /* something was handed in, but no kernel */
    ATTEMPT_REFUSED, /* past a limit, damaged or hostile */
};

/* A launch.h that staff added to an attempt. */
struct attachment {
    struct hash source; /* the attempt's files with it; "" if there is no attachment */
    int64_t time;
    char *reason;
};

enum decision_kind {
    DECISION_NONE,
    DECISION_CHOSEN,    /* it counts, whatever else was handed in */
    DECISION_WITHDRAWN, /* it counts nowhere */
};

/* What staff decided about an attempt. */
struct decision {
    enum decision_kind kind;
    struct hash source; /* files that staff gave in place of the attempt's own, or "" */
    int64_t time;
    char *reason;
};

/* Its text is valid UTF-8 that is safe to show. Only `clock` may be NULL. */
struct attempt {
    enum site site;
    char *id;         /* the site's id for the student */
    char *name;       /* "" if the download has none */
    char *origin;     /* where its kernel, or else its first file, lies in the download */
    int64_t time;     /* TIME_NONE if it is not known */
    char *clock;      /* the time as a file's name has it, in no zone */
    bool marked_late; /* Canvas's LATE mark */
    enum attempt_state state;
    char *problem;      /* why it is empty or refused; if ready, "" or that it is the skeleton */
    char *notes;        /* what had to be chosen or left out, as lines that end in "\n" */
    struct hash source; /* its files as they were handed in; "" unless it is ready */
    char *other_ids;  /* where a file's name can be read in several ways: the other ids, as lines */
    char *submitters; /* where the download lists them: lines of id, address and name, with tabs */
    char *job;        /* the queue's key for it; "" if it came in a download */
    bool practice;    /* it shows on the board, and never in a grade */
    struct attachment attachment;
    struct decision decision;
};

/* An empty attempt with no time. */
struct attempt *attempt_new(enum site site, const char *id);
void attempt_free(void *pointer);

/* Replaces one of an attempt's texts with one line. */
void attempt_text_set(char **text, const char *format, ...) PRINTF_LIKE(2);

/* Adds a sentence to its notes. */
void attempt_note(struct attempt *attempt, const char *format, ...) PRINTF_LIKE(2);

/* Adds a line to one of an attempt's lists of lines. */
void attempt_line_add(char **lines, const char *line);

/* The files to measure, its state and its problem, after whatever staff gave or attached. */
struct hash attempt_source(const struct attempt *attempt);
enum attempt_state attempt_state_of(const struct attempt *attempt);
const char *attempt_problem(const struct attempt *attempt);

/* Replaces staff's decision with a copy of this one. */
void attempt_decide(struct attempt *attempt, struct decision decision);

/* Whether every field is the same. */
bool attempts_are_alike(const struct attempt *a, const struct attempt *b);

/* As the run folder keeps it. Both give NULL on failure. */
cJSON *attempt_to_json(const struct attempt *attempt);
struct attempt *attempt_from_json(const cJSON *json, struct error *error);

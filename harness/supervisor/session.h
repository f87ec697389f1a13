/* A worker that has a device open, real or simulated, and the memory that it shares with us.
 *
 * A worker may die or be killed at any request. The next session_start then starts another, which
 * knows nothing of what the last one built. */
#pragma once

#include "harness/process/arena.h"
#include "harness/supervisor/blame.h"
#include "harness/supervisor/device_access.h"

enum confinement {
    CONFINEMENT_NONE,
    CONFINEMENT_TRIED,
    CONFINEMENT_REQUIRED, /* the first worker was confined, so every later one must be */
};

enum session_role {
    SESSION_DEVICE,
    SESSION_SIMULATOR, /* Oclgrind, or CUDA on the CPU with every access watched */
    SESSION_SANITIZED, /* CUDA on the GPU, under `wrapper` */
};

struct session_setup {
    struct device_access *access;
    const struct limits *limits;
    const char *folder_name; /* as in struct worker_setup */
    enum session_role role;
    const char *const *wrapper; /* as for worker_spawn */
    enum confinement confinement;
    size_t arena_size;
    bool records; /* the simulator writes the record of each launch, and computes nothing */
};

struct session {
    struct session_setup setup;
    struct arena arena;
    struct worker_link link;
    struct opened opened;
    const struct unit *unit;  /* what the worker was last given to build, or NULL */
    char oclgrind[PATH_SIZE]; /* for an OpenCL simulator */
    const char *under_oclgrind[2];
    unsigned generation;     /* counts the workers started */
    int overruns;            /* how often a worker was stopped at a time limit */
    struct worker_task task; /* the latest */
    double task_start;
};

void session_init(struct session *session, struct session_setup setup);
void session_free(struct session *session);

/* Starts a worker unless one is running, which fills `opened`. */
bool session_start(struct session *session, struct outcome *outcome);

/* The same for the first worker. If the driver will not work confined, gives confinement up, and
 * `opened` says so. */
bool session_start_confined(struct session *session, struct outcome *outcome);

/* Whether the worker of that generation is still running. */
bool session_has(const struct session *session, unsigned generation);

/* Makes the arena hold this many bytes from now on. If it has to grow, the worker is killed. */
void session_make_room(struct session *session, size_t size);

/* Sends a request, and waits as long as the limits allow one of its kind. With `announce`, what the
 * driver compiles first is charged to the build's limit. */
enum worker_status session_send(struct session *session, const struct worker_request *request,
                                const void *attachment);

/* Whether the latest request was done. If not, the outcome says whose fault that is. */
bool session_judge(struct session *session, enum worker_status status, struct outcome *outcome);

/* Fails as if a run at this shape had been stopped at its limit. */
bool session_time_out(struct session *session, struct shape shape, struct outcome *outcome);

/* Sends and judges. */
bool session_ask(struct session *session, const struct worker_request *request,
                 const void *attachment, struct outcome *outcome);

/* The same, with a GPU held in this mode meanwhile. Sets the outcome's seconds by our clock. */
bool session_ask_holding(struct session *session, const struct worker_request *request,
                         enum lock_mode mode, struct outcome *outcome);

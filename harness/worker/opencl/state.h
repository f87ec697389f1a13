/* One device, one program and one set of buffers: the OpenCL calls behind each request.
 *
 * An error of kind ERROR_SUBMISSION means that the driver refused the kernel. */
#ifndef WORKER_OPENCL_STATE_H
#define WORKER_OPENCL_STATE_H

#include "harness/worker/opencl/opencl.h"
#include "harness/worker/protocol.h"

enum buffer_style {
    BUFFERS_IN_PLACE, /* a CPU works in the arena itself, between its guard zones */
    BUFFERS_GUARDED,  /* a GPU gets a copy of each matrix with its guard zones */
    BUFFERS_EXACT,    /* Oclgrind sees a stray access only past a buffer of the exact size */
};

struct session {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    enum buffer_style style;
    char *arena;
    struct region copied[MATRIX_COUNT]; /* the part of the arena that each buffer mirrors */
    cl_mem answer;                      /* of the planning kernel */
    cl_mem buffers[MATRIX_COUNT];
    cl_mem inner[MATRIX_COUNT]; /* the matrix within a guarded buffer */
    cl_mem pin;                 /* holds large matrices' pages in place for copying, or is NULL */
    cl_mem run_up;              /* see session_run_up */
};

/* `session->arena` must be set. Fills the limits in `opened`. */
bool session_open(struct session *session, const struct open_request *request,
                  struct opened *opened, struct error *error);

/* Appends the compiler's log whether or not the build succeeds. */
bool session_build(struct session *session, const struct buffer *text, bool unoptimised,
                   struct buffer *log, struct error *error);

bool session_describe(struct session *session, const char *kernel, struct signature *signature,
                      struct error *error);
bool session_plan(struct session *session, struct shape shape, struct plan_answer *answer,
                  struct error *error);
bool session_bind(struct session *session, struct shape shape, const struct binding *binding,
                  struct error *error);

/* These three only enqueue. */
bool session_load(struct session *session, struct error *error);
bool session_fetch(struct session *session, struct error *error);
bool session_launch(struct session *session, const struct geometry *geometry, cl_event *event,
                    struct error *error);

/* Enqueues work on a spare buffer, to go just before a timed launch. A launch on an idle GPU reads
 * some 20 µs longer than one on a busy GPU, so a score would depend on who else is being graded. */
bool session_run_up(struct session *session, struct error *error);

/* Returns once the launch has begun to run, or has failed. */
bool launch_await_start(struct session *session, cl_event event, struct error *error);

/* Waits for everything enqueued. */
bool session_finish(struct session *session, struct error *error);

/* Releases the event of a finished launch, and gives its time. */
bool launch_conclude(cl_event event, uint64_t *nanoseconds, struct error *error);

#endif

/* What the supervisor and a worker say to each other.
 *
 * They are one program, so messages are plain structs. The supervisor sends a request, and for a
 * build its text; the worker sends a reply and its payload. Matrices lie in shared memory. Once a
 * worker has seen student code its replies are untrusted: read payloads only by the functions here.
 */
#ifndef WORKER_PROTOCOL_H
#define WORKER_PROTOCOL_H

#include "harness/check/layout.h"
#include "harness/plan/signature.h"

/* The worker's descriptors. Its standard output is the kernel's printf. */
enum {
    DESCRIPTOR_REQUESTS = 3,
    DESCRIPTOR_REPLIES,
    DESCRIPTOR_ARENA,
    DESCRIPTOR_FIRST_FREE
};

#define PAYLOAD_LARGEST (256 * KIB)

enum request_kind {
    REQUEST_LIST,     /* → struct device_survey; no student code follows */
    REQUEST_OPEN,     /* confines the worker, then opens a device → struct opened */
    REQUEST_BUILD,    /* → the compiler's log */
    REQUEST_PLAN,     /* → struct plan_answer */
    REQUEST_DESCRIBE, /* selects a kernel → struct signature */
    REQUEST_BIND,     /* makes the buffers and sets the arguments */
    REQUEST_LOAD,     /* copies the matrices to the device */
    REQUEST_RUN,
    REQUEST_FETCH, /* copies them back */
    REQUEST_KIND_COUNT,
};

/* How one worker finds the device that another listed. */
struct device_address {
    struct device device;
    int twin;          /* how many devices of the same name come before it */
    char identity[64]; /* the same for this hardware in every process, if the driver can say */
};

struct device_survey {
    struct device_address addresses[DEVICES_MOST];
    size_t count;
};

struct open_request {
    struct device_address address;
    bool simulated; /* the device is Oclgrind, whatever the address */
    bool confine;
    size_t arena_size;
};

struct opened {
    bool confined;
    char confinement[200]; /* what is in force, or what is lacking */
    size_t work_group_size;
    size_t local_memory_bytes;
};

struct run_request {
    struct geometry geometry;
    bool with_transfers; /* load first, and fetch afterwards */
    bool announce;       /* send REPLY_STARTED once the driver has finished compiling */
    bool with_run_up;    /* see session_run_up */
    bool quick;          /* under Oclgrind: only the first and last work-group */
};

struct request {
    enum request_kind kind;
    size_t text_length;
    struct shape shape;
    union {
        struct open_request open;
        bool unoptimised;
        char kernel[KERNEL_NAME_SIZE];
        struct binding binding;
        struct run_request run;
    };
};

/* With any status but these first two, the payload is text that says why. */
enum reply_status {
    REPLY_DONE,
    REPLY_STARTED, /* another reply follows */
    REPLY_REFUSED, /* the driver would not build or launch this kernel */
    REPLY_FAULTED, /* the kernel failed as it ran, and the device is unusable */
    REPLY_BROKEN,  /* a call failed that no kernel should be able to make fail */
    REPLY_STATUS_COUNT,
};

struct reply {
    uint32_t status;
    uint32_t payload_length;
    uint64_t nanoseconds; /* of a run, by the device's events */
};

bool reply_is_well_formed(const struct reply *reply);

/* Each fails on a payload of the wrong size, and otherwise gives a struct that is safe to use. */
bool payload_read(const struct buffer *payload, void *out, size_t size);
bool payload_read_signature(const struct buffer *payload, struct signature *signature);

#endif

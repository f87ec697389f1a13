/* What the supervisor and a worker say to each other.
 *
 * They are one program, so messages are plain structs. The supervisor sends a request and its
 * attachment; the worker sends a reply and its payload. Matrices lie in shared memory. Once a
 * worker has seen student code its replies are untrusted: read payloads only by the functions here.
 */
#pragma once

#include "harness/check/layout.h"
#include "harness/plan/signature.h"

/* The worker's descriptors. Its standard output is the kernel's printf. */
enum {
    DESCRIPTOR_REQUESTS = 3,
    DESCRIPTOR_REPLIES,
    DESCRIPTOR_ARENA,
    DESCRIPTOR_FIRST_FREE
};

#define ATTACHMENT_LARGEST UNIT_LARGEST
#define PAYLOAD_LARGEST (256 * KIB)

enum request_kind {
    REQUEST_LIST,     /* → struct device_addresses; no student code follows */
    REQUEST_OPEN,     /* confines the worker, then opens a device → struct opened */
    REQUEST_BUILD,    /* a unit's text → the compiler's log */
    REQUEST_RECORD,   /* → struct plan_answer */
    REQUEST_DESCRIBE, /* → struct signature */
    REQUEST_BIND,     /* a plan */
    REQUEST_TRANSFER,
    REQUEST_RUN,
    REQUEST_KIND_COUNT,
};

/* How one worker finds the device that another listed. */
struct device_address {
    struct device device;
    size_t back_end;   /* its place in the table of back ends */
    int twin;          /* how many devices of the same name come before it */
    char identity[64]; /* the same for this hardware in every process, if the driver can say */
};

struct device_addresses {
    struct device_address addresses[DEVICES_MOST];
    size_t count;
};

/* Chooses as device_choose does, and leaves every device in `list`. */
const struct device_address *address_choose(const struct device_addresses *found,
                                            const char *wanted, struct device_list *list,
                                            struct error *error);

struct open_request {
    struct device_address address;
    bool simulated; /* the device is Oclgrind, whatever the address */
    bool confine;
    size_t arena_size;
};

struct device_limits {
    size_t work_group_size;
    size_t local_memory_bytes;
};

struct opened {
    bool confined;
    char confinement[200]; /* what is in force, or what is lacking */
    struct device_limits limits;
};

enum transfer {
    TRANSFER_TO_DEVICE,
    TRANSFER_FROM_DEVICE
};

struct run_request {
    bool with_transfers; /* to the device first, and back afterwards */
    /* Keeps the device busy just before the first step. A launch on an idle GPU reads some 20 µs
     * longer than one on a busy GPU, so a score would depend on who else is being graded. */
    bool with_run_up;
    bool quick; /* under Oclgrind: only the first and last work-group */
};

struct worker_request {
    enum request_kind kind;
    struct shape shape;
    bool announce; /* send REPLY_STARTED once the driver has finished compiling */
    size_t attachment_length;
    union {
        struct open_request open;
        bool unoptimised;
        char kernel[KERNEL_NAME_SIZE];
        enum transfer direction;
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

struct worker_reply {
    uint32_t status;
    uint32_t payload_length;
    uint64_t nanoseconds; /* of a run, by the device's events */
};

bool reply_is_well_formed(const struct worker_reply *reply);

/* Each fails on a payload of the wrong size, and otherwise gives a struct that is safe to use. */
bool payload_read(const struct buffer *payload, void *out, size_t size);
bool payload_read_signature(const struct buffer *payload, struct signature *signature);

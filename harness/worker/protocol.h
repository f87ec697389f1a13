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
    REQUEST_CONFINE,  /* confines the worker, and loads a GPU's driver */
    REQUEST_OPEN,     /* with the same `open`: opens the device → struct opened */
    REQUEST_BUILD,    /* a unit's text → the compiler's log */
    REQUEST_RECORD,   /* → struct host_record, or with no host function struct plan_answer */
    REQUEST_DESCRIBE, /* → struct signature */
    REQUEST_BIND,     /* a plan */
    REQUEST_TRANSFER,
    REQUEST_RUN,
    REQUEST_KIND_COUNT,
};

/* Places in the table of back ends. */
enum back_end_id {
    BACK_END_OPENCL,
    BACK_END_CUDA_GPU,
    BACK_END_CUDA_CPU,
};

/* Names the folder of the CUDA toolkit, for a worker that needs nvcc. */
#define TOOLKIT_VARIABLE "GEMMGRADE_CUDA_TOOLKIT"

/* How one worker finds the device that another listed. */
struct device_address {
    struct device device;
    size_t back_end;   /* its place in the table of back ends */
    unsigned known_to; /* a bit for each back end that listed it */
    int twin;          /* how many devices of the same name come before it */
    char identity[64]; /* the same for this hardware in every process, if the driver can say */
};

struct device_addresses {
    struct device_address addresses[DEVICES_MOST];
    size_t count;
};

/* Lists a device for a back end, unless another has listed the same hardware. Either way the back
 * end is noted as knowing it. */
void address_offer(struct device_addresses *found, const struct device_address *address,
                   enum back_end_id back_end);

/* Chooses as device_choose does, and leaves every device in `list`. */
const struct device_address *address_choose(const struct device_addresses *found,
                                            const char *wanted, struct device_list *list,
                                            struct error *error);

#define RECORDER_FILE "recorder.so"
#define RECORD_FILE "record"

struct open_request {
    struct device_address address;
    bool simulated; /* the back end watches or records: for OpenCL, Oclgrind is the device */
    bool confine;
    size_t arena_size;
    bool records;   /* in the worker's folder, by these two files */
    bool sanitized; /* compute-sanitizer is watching: see supervisor/sanitizer.h */
};

struct device_limits {
    size_t work_group_size;
    size_t work_group_sides[3];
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
    size_t first_step, step_count;
    bool loads, fetches; /* copies the buffers to the device first, and back afterwards */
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
        enum language_id language; /* whose back ends list their devices, beside OpenCL's */
        struct open_request open;
        bool unoptimised;
        char kernel[KERNEL_NAME_SIZE];
        enum transfer direction;
        struct run_request run;
    };
};

/* With the three statuses in the middle, the payload is text that says why. */
enum reply_status {
    REPLY_DONE,
    REPLY_STARTED,  /* another reply follows */
    REPLY_REFUSED,  /* the driver would not build or launch this kernel */
    REPLY_FAULTED,  /* the kernel failed as it ran, and the device is unusable */
    REPLY_BROKEN,   /* a call failed that no kernel should be able to make fail */
    REPLY_REPORTED, /* the back end knows what is wrong: the payload is a struct worker_report */
    REPLY_STATUS_COUNT,
};

struct worker_reply {
    uint32_t status;
    uint32_t payload_length;
    uint64_t nanoseconds; /* of a run, by the device's events */
};

struct worker_report {
    enum verdict verdict; /* VERDICT_SKIPPED if it needs a GPU, which is no failure */
    enum finding_kind kind;
    int line, other_line; /* of the unit, or 0; a race has two */
    char summary[400];
};

bool reply_is_well_formed(const struct worker_reply *reply);

/* Each fails on a payload of the wrong size, and otherwise gives a struct that is safe to use. */
bool payload_read(const struct buffer *payload, void *out, size_t size);
bool payload_read_report(const struct buffer *payload, struct worker_report *report);
bool payload_read_signature(const struct buffer *payload, struct signature *signature);

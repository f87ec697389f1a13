/* The record: what a simulator saw one work-group do. Recorders in C++ include this header too.
 *
 * A record is of one launch: a record_launch, its sites, and its events, in
 * the machine's own byte order. Nothing in it belongs to one language. A recorder that cannot know
 * something (arithmetic, loops, `depends`) leaves it out or zero, and the analysis does without. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define RECORD_MAGIC "ggrec/1"
#define RECORD_BYTES_MOST ((size_t)48 << 20)
#define RECORD_SITES_MOST 60000
#define RECORD_NAME_SIZE 24
#define WARP_LANES 32

enum record_outcome {
    RECORD_COMPLETE,
    RECORD_TOO_LONG, /* a work-item ran on past the recorder's allowance */
    RECORD_FAULT,    /* the simulator reported an error, such as a stray access */
};

struct record_launch {
    char magic[8];
    uint32_t outcome;
    uint32_t last_group_is_idle; /* it multiplies nothing, so the grid may be larger than C */
    uint32_t group_size[3];
    uint32_t group_count[3];
    uint32_t local_bytes;
    uint32_t site_count;
    uint32_t event_count;
    uint32_t private_bytes; /* of each item, from a recorder that has no sites for them */
};

enum site_kind {
    SITE_LOAD,
    SITE_STORE,
    SITE_ATOMIC,
    SITE_LOOP,
    SITE_FMA,
    SITE_MULTIPLY,
    SITE_ADD,
    SITE_TEST,       /* a comparison */
    SITE_DIVISION,   /* of integers; `depends` is the divisor's */
    SITE_GROUP_COPY, /* the call alone; its loads and stores have sites of their own */
    SITE_KINDS
};

enum site_space {
    SITE_GLOBAL,
    SITE_LOCAL,
    SITE_PRIVATE,
    SITE_SPACES
};

/* Bit n of `depends` stands for the counters of the loop that n others enclose. The last bit stands
 * for all that a compiler cannot know: arguments, ids and loaded values. */
#define DEPENDS_AT_RUN_TIME ((uint64_t)1 << 63)
#define UNROLL_WHOLLY UINT16_MAX

/* One instruction or loop. A function has its own sites for each place that calls it. */
struct record_site {
    uint64_t depends;   /* what an address, a comparison or a loop's end is computed from */
    uint32_t line;      /* in the text that was built; 0 if unknown */
    uint32_t bytes;     /* moved by an access; of a private array; of floats that a loop carries */
    uint16_t loop;      /* the site of the loop around this one, plus 1; 0 outside all loops */
    uint16_t alignment; /* that the compiler may assume for this access */
    uint16_t array_alignment; /* that it may assume for the start of the array */
    uint16_t unroll;          /* what a pragma asks of a loop; 0 if there is none */
    uint8_t kind;
    uint8_t space;
    uint8_t array; /* tells private arrays apart */
    uint8_t unused[5];
    char name[RECORD_NAME_SIZE]; /* the array's, if known */
};

static inline bool site_is_access(const struct record_site *site)
{
    return site->kind == SITE_LOAD || site->kind == SITE_STORE || site->kind == SITE_ATOMIC;
}

enum event_kind {
    EVENT_ITEM,   /* what follows is work-item `value`'s. A warp's items come together, in order */
    EVENT_ACCESS, /* at byte `value` of `buffer`, in global or local memory */
    EVENT_BARRIER,
    EVENT_TRIP,  /* trip `value` of a loop begins. One with no other event may be left out */
    EVENT_GUARD, /* a compiler can match accesses only if the latest `value` was the same */
    EVENT_WAIT,  /* the loads so far must arrive before the item goes on */
    EVENT_TOTAL, /* the item ran a site `weight` times in all; a loop's `value` counts entries */
    EVENT_KINDS
};

/* A recorder may skip trips of a long loop, and let those that it ran stand for them. */
struct record_event {
    uint8_t kind;
    uint8_t buffer;
    uint16_t site;
    uint32_t value;
    uint32_t products; /* that the item has really run so far */
    float weight;      /* how many times this event stands for */
};

#include "reference/bench/peer.h"

#include "harness/base/process.h"
#include "harness/base/random.h"
#include "harness/check/verify.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PAGE_BYTES 4096

static bool symbols_find(void *library, const struct peer_symbol *symbols)
{
    for (; symbols->name; symbols++) {
        void *address = dlsym(library, symbols->name);
        if (!address)
            return false;
        memcpy(symbols->function, &address, sizeof address);
    }
    return true;
}

bool library_load(const char *const *files, const struct peer_symbol *symbols)
{
    for (; *files; files++) {
        void *library = dlopen(*files, RTLD_NOW | RTLD_LOCAL);
        if (library && symbols_find(library, symbols))
            return true;
    }
    return false;
}

struct peer_launch {
    double seconds;
    struct mismatch worst;
};

static bool peer_launch(const struct peer *peer, struct shape shape, void *memory,
                        struct peer_launch *launch, struct error *error)
{
    struct problem problem = {.shape = shape, .used = shape, .style = STYLE_UNIFORM};
    if (!random_from_system(&problem.input_key, error) ||
        !random_from_system(&problem.check_key, error))
        return false;
    problem_draw(&problem, memory);
    return peer->multiply(&problem, &launch->seconds, error) &&
           verify_product(&problem, &launch->worst, error);
}

static bool peer_repeat(const struct peer *peer, const struct setup *setup, void *memory,
                        struct sample *sample, struct error *error)
{
    const struct shape shape = sample->shape;
    struct peer_launch launch;
    if (!peer_launch(peer, shape, memory, &launch, error))
        return false;
    sample->units = launch.worst.units;

    struct stopwatch stopwatch = {0};
    const double start = clock_seconds();
    while (!stopwatch_is_done(&stopwatch, clock_seconds() - start, &setup->assignment.limits)) {
        if (!peer_launch(peer, shape, memory, &launch, error))
            return false;
        stopwatch_add(&stopwatch, launch.seconds);
        sample->units = fmax(sample->units, launch.worst.units);
    }
    sample->gflops = stopwatch_speed(&stopwatch, shape, setup->device.type).gflops;
    return true;
}

bool peer_measure(const struct peer *peer, const struct setup *setup, struct shape shape,
                  struct sample *sample, struct error *error)
{
    *sample = (struct sample){.shape = shape};
    const struct arena_layout layout = layout_of(shape);
    void *memory;
    if (posix_memalign(&memory, PAGE_BYTES, layout.size) != 0)
        return error_memory(error);
    bool ok = (!peer->open || peer->open(setup, &layout, error)) &&
              peer_repeat(peer, setup, memory, sample, error);
    struct error later;
    ok = (!peer->close || peer->close(ok ? error : &later)) && ok;
    free(memory);
    if (!ok)
        return error_context(error, "%s", peer->name);
    sample->verdict =
        sample->units <= setup->assignment.tolerance ? VERDICT_PASSED : VERDICT_WRONG_ANSWER;
    return true;
}

#include "harness/supervisor/device_access.h"

#include "harness/base/process.h"
#include "harness/base/random.h"
#include "harness/process/device_listing.h"

/* Inference and explanation launch nothing longer, unless a case is. */
#define PROBE_SIDE 1024
#define PADDING_MOST 1024

bool rig_open(struct rig *rig, const char *device, struct error *error)
{
    struct device_survey survey;
    rig_enter(rig, &rig->seconds.starting);
    if (!keeper_start(&rig->keeper, error) ||
        !devices_survey(&rig->keeper, &survey, &rig->devices, error))
        return false;
    const struct device *chosen = device_choose(&rig->devices, device, error);
    if (!chosen)
        return false;
    rig->address = survey.addresses[chosen->index];
    return device_lock_open(&rig->lock, rig->address.identity, error);
}

void rig_close(struct rig *rig)
{
    device_lock_close(&rig->lock);
    keeper_stop(&rig->keeper);
}

void rig_make_room(struct rig *rig, const struct test_case *cases, size_t count)
{
    int spare = rig->assignment->allow_padding ? PADDING_MOST : 0;
    size_t size = 0;
    for (size_t i = 0; i <= count; i++) {
        struct shape shape =
            i < count ? cases[i].shape : (struct shape){PROBE_SIDE, PROBE_SIDE, PROBE_SIDE};
        struct layout layout =
            layout_of((struct shape){shape.m + spare, shape.n + spare, shape.k + spare});
        size = MAX_OF(size, layout.size);
    }
    /* Rounded, so that the size tells a kernel nothing of a hidden shape. */
    size_t step = 64 * MIB;
    rig->arena_size = (size + step - 1) / step * step;
}

bool rig_is_cpu(const struct rig *rig)
{
    return rig->address.device.type == DEVICE_CPU;
}

double *rig_enter(struct rig *rig, double *phase)
{
    double now = clock_seconds();
    double *left = rig->phase;
    if (left) {
        *left += now - rig->phase_start;
        rig->seconds.total += now - rig->phase_start;
    }
    rig->phase = phase;
    rig->phase_start = now;
    return left;
}

bool rig_hold(struct rig *rig, enum device_type type, enum lock_mode mode, struct error *error)
{
    if (type != rig->address.device.type)
        return true;
    double *phase = rig_enter(rig, &rig->seconds.waiting);
    bool ok = device_lock_set(&rig->lock, rig->alone && mode == HOLD_SHARED ? HOLD_EXCLUSIVE : mode,
                              error);
    rig_enter(rig, phase);
    return ok;
}

bool rig_take_turn(struct rig *rig, struct error *error)
{
    return rig_hold(rig, DEVICE_CPU, HOLD_NOTHING, error) &&
           rig_hold(rig, DEVICE_CPU, HOLD_SHARED, error);
}

void rig_choose_keys(struct rig *rig, struct problem *problem)
{
    size_t at = 0;
    while (at < rig->drawn_count && !shape_equal(rig->drawn[at].shape, problem->used))
        at++;
    uint64_t turn = rig->launches++;
    if (at < SHAPES_REMEMBERED) {
        rig->drawn_count = MAX_OF(rig->drawn_count, at + 1);
        rig->drawn[at].shape = problem->used;
        turn = rig->drawn[at].launches++;
    }
    uint64_t purpose = random_hash_text(shape_spelled(problem->used).text) + 2 * turn;
    problem->input_key = key_derive(rig->seed, purpose);
    problem->check_key = key_derive(rig->seed, purpose + 1);
}

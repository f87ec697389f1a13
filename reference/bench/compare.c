#include "reference/bench/commands.h"

#include "harness/model/ladder.h"
#include "harness/process/device_lock.h"
#include "harness/supervisor/cuda_machine.h"
#include "reference/bench/peer.h"
#include "reference/bench/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A CPU's speed drifts, so there the baseline and OpenBLAS take turns, many times over. */
#define CPU_ROUNDS 15

/* Large enough for a CPU's best kernels to reach their peak, and too large for the low rungs. */
static const struct shape cpu_large_shapes[] = {{1536, 1536, 1536}, {1535, 1537, 1533}};

/* The vendor's library comes last, which makes it the yardstick. */
static const struct peer *const peers[] = {&peer_clblast, &peer_openblas, &peer_cublas};

struct bench_contender {
    char kernel[256];
    const struct peer *peer; /* instead of a kernel, or NULL */
    bool is_fast;            /* enough to run in every round, and at every shape */
};

struct comparison {
    struct setup setup;
    const char *only;
    struct standings standings;
    struct bench_contender contenders[ROWS_MOST]; /* one for each row */
};

/* Whether `name` holds one of the comma-separated words of --only. */
static bool name_is_wanted(const char *only, const char *name)
{
    if (!only)
        return true;
    while (*only) {
        char word[64];
        const size_t length = strcspn(only, ",");
        text_format(word, sizeof word, "%.*s", (int)length, only);
        if (text_contains_folded(name, word))
            return true;
        only += length + (only[length] == ',');
    }
    return false;
}

static struct row *row_add(struct comparison *comparison, const char *name, enum role role,
                           const struct bench_contender *contender)
{
    const size_t index = comparison->standings.row_count++;
    struct row *row = &comparison->standings.rows[index];
    comparison->contenders[index] = *contender;
    text_copy(row->name, sizeof row->name, name);
    row->role = role;
    return row;
}

static void kernel_enter(struct comparison *comparison, const char *name, enum role role,
                         const char *path)
{
    struct bench_contender contender = {.is_fast = role == ROLE_BASELINE};
    text_copy(contender.kernel, sizeof contender.kernel, path);
    if (name_is_wanted(comparison->only, name))
        row_add(comparison, name, role, &contender);
}

static void peer_enter(struct comparison *comparison, const struct peer *peer)
{
    char note[sizeof comparison->standings.rows[0].note] = "";
    if (!name_is_wanted(comparison->only, peer->name))
        return;
    if (!peer->load(&comparison->setup, note, sizeof note)) {
        fprintf(stderr, "%s is not installed, or not for this device\n", peer->name);
        return;
    }
    const struct bench_contender contender = {.peer = peer, .is_fast = peer != &peer_clblast};
    text_copy(row_add(comparison, peer->name, ROLE_PEER, &contender)->note, sizeof note, note);
}

static void rung_enter(struct comparison *comparison, const struct rung *rung)
{
    const struct setup *setup = &comparison->setup;
    char toolkit[PATH_SIZE], folder[PATH_SIZE];
    const struct rung_setting setting = {&setup->assignment, setup->device.name,
                                         setup->device.type == DEVICE_GPU &&
                                             cuda_toolkit_find(toolkit) && !cuda_compiler_lack()};
    const struct rung_lack lack = rung_lack_in(rung, &setting);
    text_format(folder, sizeof folder, LADDER_FOLDER "/%s", rung->name);
    if (!lack.text[0])
        kernel_enter(comparison, rung->name, ROLE_RUNG, folder);
    else if (name_is_wanted(comparison->only, rung->name))
        fprintf(stderr, "%s is left out: %s\n", rung->name, lack.text);
}

static bool contenders_enter(struct comparison *comparison, struct error *error)
{
    struct ladder ladder;
    cJSON *json = json_load(LADDER_FILE, MIB, error);
    const bool read =
        json && (ladder_from_json(json, &ladder, error) || error_context(error, LADDER_FILE));
    cJSON_Delete(json);
    if (!read)
        return false;
    for (size_t i = 0; i < ladder.count; i++)
        rung_enter(comparison, &ladder.rungs[i]);
    kernel_enter(comparison, "baseline", ROLE_BASELINE, setup_baseline(&comparison->setup));
    for (size_t i = 0; i < COUNT_OF(peers); i++)
        peer_enter(comparison, peers[i]);
    return comparison->standings.row_count > 0 ||
           error_input(error, "nothing that runs here is named like \"%s\"", comparison->only);
}

/* A shape that the harness never reached takes the verdict of whatever stopped it. */
static struct sample sample_at(const struct result *result, struct shape shape, double tolerance)
{
    for (size_t i = 0; i < result->case_count; i++) {
        const struct case_result *found = &result->cases[i];
        if (shape_equal(found->shape, shape) && found->verdict != VERDICT_SKIPPED)
            return (struct sample){shape, found->verdict, found->speed.gflops,
                                   found->error_ratio * tolerance};
    }
    return (struct sample){.shape = shape, .verdict = result->verdict};
}

static bool kernel_round(const struct setup *setup, const char *kernel, const struct shapes *shapes,
                         struct row *row, struct error *error)
{
    struct result result;
    const bool ok = trial_run(setup, kernel, shapes, &result, error);
    for (size_t i = 0; ok && i < shapes->count; i++)
        cell_add(&row->cells[i], sample_at(&result, shapes->list[i], setup->assignment.tolerance));
    result_free(&result);
    return ok;
}

/* Holds the device's lock, as the harness does while it times a kernel. */
static bool peer_round(const struct setup *setup, const struct peer *peer,
                       const struct shapes *shapes, struct row *row, struct error *error)
{
    struct device_lock lock = {0};
    bool ok = device_lock_open(&lock, setup->lock_name, error) &&
              device_lock_set(&lock, HOLD_EXCLUSIVE, error);
    for (size_t i = 0; ok && i < shapes->count; i++) {
        struct sample sample;
        ok = peer_measure(peer, setup, shapes->list[i], &sample, error);
        if (ok)
            cell_add(&row->cells[i], sample);
    }
    device_lock_close(&lock);
    return ok;
}

static bool round_run(struct comparison *comparison, long round, struct error *error)
{
    const struct setup *setup = &comparison->setup;
    for (size_t i = 0; i < comparison->standings.row_count; i++) {
        const struct bench_contender *contender = &comparison->contenders[i];
        struct row *row = &comparison->standings.rows[i];
        if (round > 1 && !contender->is_fast)
            continue;
        const struct shapes *shapes =
            contender->is_fast ? &comparison->standings.shapes : &setup->shapes;
        fprintf(stderr, "Round %ld: %s\n", round, row->name);
        if (!(contender->peer ? peer_round(setup, contender->peer, shapes, row, error)
                              : kernel_round(setup, contender->kernel, shapes, row, error)))
            return false;
    }
    return true;
}

static bool standings_publish(const struct comparison *comparison, struct error *error)
{
    struct buffer table = buffer_with_cap(MIB), chart = buffer_with_cap(MIB);
    standings_table(&comparison->standings, &table);
    standings_chart(&comparison->standings, &chart);
    const bool ok = command_print(&table, error) &&
                    setup_save(&comparison->setup, "table.md", &table, error) &&
                    setup_save(&comparison->setup, "chart.svg", &chart, error);
    buffer_free(&chart);
    buffer_free(&table);
    return ok;
}

static bool comparison_run(struct comparison *comparison, const struct arguments *arguments,
                           struct error *error)
{
    struct standings *standings = &comparison->standings;
    if (!setup_read(arguments, &comparison->setup, error) ||
        !setup_admit_references(&comparison->setup, error))
        return false;
    comparison->only = argument_value(arguments, "--only");
    standings->device = comparison->setup.device;
    standings->shapes = comparison->setup.shapes;

    const bool on_cpu = standings->device.type == DEVICE_CPU;
    if (on_cpu && !argument_value(arguments, "--shape"))
        for (size_t i = 0; i < COUNT_OF(cpu_large_shapes); i++)
            if (!shapes_add(&standings->shapes, cpu_large_shapes[i], error))
                return false;

    long rounds = on_cpu ? CPU_ROUNDS : 1;
    if (!argument_number(arguments, "--rounds", 1, REPEATS_MOST, &rounds, error) ||
        !contenders_enter(comparison, error))
        return false;
    for (long round = 1; round <= rounds; round++)
        if (!round_run(comparison, round, error))
            return false;
    return standings_publish(comparison, error) &&
           (standings_passed(standings) || error_submission(error, "not every result passed"));
}

bool compare_run(const struct arguments *arguments, struct error *error)
{
    struct comparison *comparison = calloc(1, sizeof *comparison);
    if (!comparison)
        return error_memory(error);
    const bool ok = comparison_run(comparison, arguments, error);
    free(comparison);
    return ok;
}

#include "reference/bench/setup.h"

#include "harness/model/ladder.h"
#include "harness/worker/opencl/platforms.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

bool shapes_add(struct shapes *shapes, struct shape shape, struct error *error)
{
    for (size_t i = 0; i < shapes->count; i++)
        if (shape_equal(shapes->list[i], shape))
            return true;
    if (shapes->count == SHAPES_MOST)
        return error_input(error, "more than %d shapes", SHAPES_MOST);
    shapes->list[shapes->count++] = shape;
    return true;
}

/* Some OpenCL loaders cut this list up where it stands, and the harness would inherit only its
 * first driver. */
static bool list_keeping_drivers(struct device_addresses *found, cl_device_id ids[DEVICES_MOST],
                                 struct error *error)
{
    char *drivers = g_strdup(getenv("OCL_ICD_FILENAMES"));
    platforms_list(found, ids);
    const bool kept = !drivers || setenv("OCL_ICD_FILENAMES", drivers, 1) == 0;
    g_free(drivers);
    return kept || error_memory(error);
}

static bool device_find(struct setup *setup, struct error *error)
{
    struct device_addresses found = {0};
    cl_device_id ids[DEVICES_MOST];
    if (!list_keeping_drivers(&found, ids, error))
        return false;
    struct device_list list;
    const struct device_address *address = address_choose(&found, setup->wanted, &list, error);
    if (!address)
        return false;
    setup->device = address->device;
    setup->device_id = ids[address->device.index];
    text_copy(setup->lock_name, sizeof setup->lock_name, address->identity);
    return true;
}

static bool shapes_find(const struct arguments *arguments, struct setup *setup, struct error *error)
{
    const struct assignment *assignment = &setup->assignment;
    const char *text;
    for (int i = 0; (text = argument_value_at(arguments, "--shape", i)); i++) {
        struct shape shape;
        if (!shape_parse(text, &shape, error) || !shapes_add(&setup->shapes, shape, error))
            return false;
    }
    if (setup->shapes.count > 0)
        return true;
    for (size_t i = 0; i < assignment->case_count; i++) {
        const struct test_case *test_case = &assignment->cases[i];
        if (test_case->group == GROUP_TIMED && case_runs_on(test_case, setup->device.type) &&
            !shapes_add(&setup->shapes, test_case->shape, error))
            return false;
    }
    return setup->shapes.count > 0 ||
           error_input(error, "the assignment times nothing on %s: name a shape",
                       setup->device.name);
}

bool setup_read(const struct arguments *arguments, struct setup *setup, struct error *error)
{
    *setup = (struct setup){
        .harness = argument_value(arguments, "--harness"),
        .out = argument_value(arguments, "--out"),
        .wanted = argument_value(arguments, "--device"),
    };
    const char *path = argument_value(arguments, "--assignment");
    text_copy(setup->assignment_path, sizeof setup->assignment_path, path ? path : "");
    return assignment_load(path, &setup->assignment, error) && device_find(setup, error) &&
           shapes_find(arguments, setup, error) && folder_create(setup->out, error);
}

bool setup_admit_references(struct setup *setup, struct error *error)
{
    if (!setup->assignment_path[0])
        return true;
    cJSON *json = json_load(setup->assignment_path, ASSIGNMENT_LARGEST, error);
    const bool ok = json && assignment_admit_references(json, error) &&
                    path_join(setup->assignment_path, setup->out, "as-timed.json", error) &&
                    json_save(json, setup->assignment_path, error);
    cJSON_Delete(json);
    return ok;
}

const char *setup_baseline(const struct setup *setup)
{
    return setup->device.type == DEVICE_CPU ? "reference/baseline/cpu" : "reference/baseline/gpu";
}

bool setup_save(const struct setup *setup, const char *name, const struct buffer *text,
                struct error *error)
{
    char path[PATH_SIZE];
    if (!buffer_check(text, error) || !path_join(path, setup->out, name, error) ||
        !file_replace(path, buffer_text(text), text->length, error))
        return false;
    fprintf(stderr, "Wrote %s\n", path);
    return true;
}

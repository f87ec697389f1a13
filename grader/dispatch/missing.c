#include "grader/dispatch/missing.h"

#include <stdio.h>
#include <string.h>

bool measure_find_machine(const struct store *store, const struct machine_request *request,
                          bool may_switch, struct grading_machine *machine, struct error *error)
{
    struct machine_request preferring = *request;
    if (store && !may_switch)
        text_copy(preferring.model, sizeof preferring.model, store->device.name);
    if (!machine_find(&preferring, machine, error))
        return false;
    const char *found = machine->devices.devices[0].name;
    if (!preferring.model[0] || strcmp(found, preferring.model) == 0)
        return true;
    return error_input(error,
                       "this run is measured on %s, and this is %s; their results cannot be "
                       "mixed. To measure everybody again on this one: gemm-grader grade --out RUN "
                       "--switch-device",
                       preferring.model, found);
}

bool measure_adopt_device(struct store *store, const struct device *device, struct error *error)
{
    if (strcmp(store->device.name, device->name) == 0 &&
        strcmp(store->device.driver, device->driver) == 0)
        return true;
    if (strcmp(store->device.name, device->name) == 0)
        fprintf(stderr,
                "warning: the driver has changed from %s to %s, which may change speeds; "
                "\"gemm-grader regrade\" measures everybody again\n",
                store->device.driver, device->driver);
    store->device = *device;
    return store_save(store, error);
}

GArray *measure_items(const struct gradebook *book, measurement_test *wanted, const void *context)
{
    GArray *items = g_array_new(FALSE, FALSE, sizeof(struct batch_item));
    for (guint i = 0; i < book->measurements->len; i++) {
        const struct measurement *next = book->measurements->pdata[i];
        if (next->source.text[0] && next->is_needed && wanted(next, context))
            g_array_append_vals(items, &(struct batch_item){next->source, next->label}, 1);
    }
    return items;
}

static bool measurement_is_lacking(const struct measurement *measurement, const void *request)
{
    return !measurement_has_result(measurement) ||
           (measurement->inspection_off && !((const struct machine_request *)request)->no_inspect);
}

GArray *measure_missing_items(const struct gradebook *book, const struct machine_request *request)
{
    return measure_items(book, measurement_is_lacking, request);
}

/* A barrier that is missing between tiles shows only once K spans two of them. */
static void inspection_review(const struct assignment *assignment)
{
    for (size_t i = 0; i < assignment->case_count; i++)
        if (assignment->cases[i].inspect && assignment->cases[i].shape.k >= SHAPE_ALIGNMENT)
            return;
    fprintf(stderr,
            "warning: no case with K of %d or more has \"inspect\": true, so a kernel with a race "
            "between tiles may pass\n",
            SHAPE_ALIGNMENT);
}

bool measure_is_needed(const struct gradebook *book, const GArray *items)
{
    if (items->len > 0)
        inspection_review(&book->assignment);
    bool needed = items->len > 0 || (!book->baseline && book->timed_count > 0 &&
                                     speed_needs_baseline(&book->assignment.speed));
    if (!needed)
        fputs("Nothing new to measure.\n", stderr);
    return needed;
}

bool measure_missing(struct store *store, const struct grading_machine *machine,
                     struct error *error)
{
    if (!measure_adopt_device(store, &machine->devices.devices[0], error))
        return false;
    struct gradebook *book = gradebook_load(store->folder, error);
    if (!book)
        return false;
    g_autoptr(GArray) items = measure_missing_items(book, &machine->request);
    struct store_path assignment = store_copy_path(store, COPY_ASSIGNMENT);
    struct batch batch = {.store = store,
                          .machine = machine,
                          .assignment_path = assignment.text,
                          .standing = STANDING_COUNTS,
                          .baseline_standing = STANDING_COUNTS,
                          .items = items};
    bool ok = !measure_is_needed(book, items) || batch_measure(&batch, error);
    gradebook_free(book);
    return ok;
}

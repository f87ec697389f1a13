#include "grader/course/handout.h"

#include "grader/client/client.h"
#include "grader/commands/commands.h"
#include "grader/commands/grading.h"
#include "grader/course/pack.h"
#include "harness/model/points.h"

#define ARCHIVE_LARGEST (16 * MIB)

static size_t cases_withheld(const struct assignment *assignment)
{
    size_t count = 0;
    for (size_t i = 0; i < assignment->case_count; i++)
        count += assignment->cases[i].hidden && !assignment->release_hidden;
    return count;
}

static void skeleton_describe(const struct course *course, enum language_id id, struct buffer *out)
{
    const struct skeleton *skeleton = &course->skeletons[id];
    buffer_printf(out, "  Skeleton: %s", skeleton->path[0] ? skeleton->path : "the built-in one");
    for (guint i = 1; i < skeleton->files->len; i++)
        buffer_printf(out, ", %s", ((const struct stored_file *)skeleton->files->pdata[i])->name);
    if (course->assignment.languages.count > 1)
        buffer_printf(out, " (%s)", languages[id].title);
    buffer_add(out, "\n");
}

static void handout_describe(const struct course *course, struct buffer *out)
{
    const struct assignment *assignment = &course->assignment;
    for (size_t i = 0; i < assignment->languages.count; i++)
        skeleton_describe(course, assignment->languages.ids[i], out);
    buffer_printf(out, "  Hidden cases left out: %zu\n", cases_withheld(assignment));
    if (assignment->submit.per_hour > 0)
        buffer_printf(out, "  make submit goes to: %s\n",
                      assignment->submit.server[0]
                          ? assignment->submit.server
                          : "wherever the student's link leads (see --server)");
    size_t usable = 0;
    for (size_t i = 0; i < assignment->baseline_count; i++) {
        struct device device = {.type = DEVICE_GPU};
        text_copy(device.name, sizeof device.name, assignment->baselines[i].device);
        bool covers = assignment_baseline(assignment, &device) != NULL;
        device.type = DEVICE_CPU;
        if (!covers && !assignment_baseline(assignment, &device))
            continue;
        text_make_safe_line(device.name);
        buffer_printf(out, "  Speed is scored on: %s\n", device.name);
        usable++;
    }
    if (usable == 0 && speed_needs_baseline(&assignment->speed))
        buffer_add(out, "  No baseline covers the timed cases, so students will see no points for "
                        "speed. `gemm-grader calibrate` fixes one.\n");
}

static void autograder_describe(const struct course *course, struct buffer *out)
{
    double points = 0;
    for (size_t i = 0; i < course->assignment.case_count; i++) {
        const struct test_case *next = &course->assignment.cases[i];
        if (next->group != GROUP_TIMED && case_runs_on(next, DEVICE_CPU))
            points += next->points;
    }
    buffer_printf(out,
                  "  Set the autograder's points in Gradescope to %g; speed is not marked there.\n"
                  "  It holds any hidden cases: do not give it to students.\n",
                  points);
}

static const struct product {
    const char *ending; /* of the default file name */
    bool in_folder;
    bool (*gather)(const struct course *course, GPtrArray *files, struct error *error);
    void (*describe)(const struct course *course, struct buffer *out);
} for_students = {"-handout.tar.gz", true, handout_gather, handout_describe},
  for_gradescope = {"-autograder.zip", false, autograder_gather, autograder_describe};

static bool name_check(const struct product *product, const char *path, struct error *error)
{
    g_autofree char *name = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(name, ".zip"))
        return true;
    if (!g_str_has_suffix(name, ".tar.gz") && !g_str_has_suffix(name, ".tgz"))
        return error_input(error, "%s: an archive's name must end in .tar.gz or .zip", path);
    return product != &for_gradescope ||
           error_input(error, "%s: Gradescope takes only a .zip", path);
}

static bool product_make(const struct product *product, const struct course *course,
                         const struct arguments *arguments, struct error *error)
{
    const char *name = course->assignment.name, *path = argument_value(arguments, "--out");
    const char *origin = argument_value(arguments, "--assignment");
    g_autofree char *default_path = g_strconcat(name, product->ending, NULL);
    path = path ? path : default_path;
    origin = origin ? origin : "the built-in assignment";

    if (!name_check(product, path, error))
        return false;
    g_autoptr(GPtrArray) files = stored_files_new();
    if (!course_check_thresholds(&course->assignment, error) ||
        !product->gather(course, files, error))
        return error_context(error, "%s", origin);
    struct buffer bytes = buffer_with_cap(ARCHIVE_LARGEST);
    bool ok = pack_write(files, product->in_folder ? name : "", path, &bytes, error) &&
              file_replace(path, bytes.data, bytes.length, error);
    buffer_free(&bytes);

    struct buffer out = buffer_with_cap(64 * KIB);
    buffer_printf(&out, "Wrote %s from %s.\n", path, origin);
    product->describe(course, &out);
    return listing_finish(ok, &out, error);
}

/* The address must be one that a student's link can have. `server` may be NULL. */
static bool server_set(struct course *course, const char *server, struct error *error)
{
    struct submit_policy *submit = &course->assignment.submit;
    cJSON *json = cJSON_GetObjectItemCaseSensitive(course->json, "submit");
    if (server && submit->per_hour == 0)
        return error_input(error, "--server needs an assignment that has \"submit\"");
    if (server && !text_copy(submit->server, sizeof submit->server, server))
        return error_input(error, "--server is too long");
    if (!submit->server[0])
        return true;
    struct client client;
    if (!client_read_address(&client, submit->server, error))
        return !server && error_context(error, "submit.server");
    return json_put(json, "server", cJSON_CreateString(client.url), error);
}

static bool handout_run(const struct arguments *arguments, struct error *error)
{
    const struct product *product =
        argument_value(arguments, "--gradescope") ? &for_gradescope : &for_students;
    struct course course;
    bool ok = course_load(argument_value(arguments, "--assignment"), &course, error) &&
              server_set(&course, argument_value(arguments, "--server"), error) &&
              product_make(product, &course, arguments, error);
    course_free(&course);
    return ok;
}

const struct command handout_command = {
    .name = "handout",
    .summary = "Make the students' archive, or a Gradescope autograder",
    .details =
        "The students' archive holds the harness, a guide, the public cases, the baseline's\n"
        "figures, and the skeletons that lie beside the assignment (else the built-in ones).\n"
        "It holds no solution and no hidden case.\n",
    .flags =
        (const struct flag[]){
            {"--assignment", "F",
             .help = "the course's assignment.json; default: the built-in one"},
            {"--out", "F",
             .help = "a .tar.gz or .zip to write; default: NAME-handout.tar.gz, or "
                     "NAME-autograder.zip"},
            {"--server", "URL",
             .help = "the address for make submit; default: the assignment's submit.server"},
            {"--gradescope", .help = "make an autograder that marks correctness, hidden cases too"},
            {0},
        },
    .examples = "gemm-grader handout --assignment gpu-course/assignment.json\n"
                "gemm-grader handout --assignment gpu-course/assignment.json --gradescope\n",
    .run = handout_run,
};

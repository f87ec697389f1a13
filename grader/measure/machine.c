#include "grader/measure/machine.h"

#include "grader/base/child.h"
#include "harness/base/process.h"
#include "harness/base/text.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Each harness holds a context on the device, and matrices in memory. */
#define JOBS_PER_GPU 24
#define JOBS_PER_CPU 8
#define JOB_MEMORY (1536 * MIB)

struct doctor {
    bool oclgrind;
    bool confined;
    bool cuda_on_gpu;
    char confinement[512];
    char inspection[512]; /* why an installed Oclgrind does not start */
    char fault[512];      /* why no kernel can run */
};

static const struct field doctor_fields[] = {
    {"oclgrind", FIELD_BOOL, MEMBER(struct doctor, oclgrind), .required = true},
    {"confined", FIELD_BOOL, MEMBER(struct doctor, confined), .required = true},
    {"cuda_on_gpu", FIELD_BOOL, MEMBER(struct doctor, cuda_on_gpu)},
    {"confinement", FIELD_TEXT, MEMBER(struct doctor, confinement)},
    {"inspection", FIELD_TEXT, MEMBER(struct doctor, inspection)},
    {"fault", FIELD_TEXT, MEMBER(struct doctor, fault)},
    {0},
};

static bool harness_find(char harness[PATH_SIZE], struct error *error)
{
    char program[PATH_SIZE];
    char folder[PATH_SIZE];
    if (!process_program(program, error))
        return false;
    path_folder(folder, program);
    return path_join(harness, folder, "gemm-harness", error) &&
           (access(harness, X_OK) == 0 ||
            error_system(error, "cannot run %s, which belongs beside gemm-grader", harness));
}

static bool doctor_ask(const char *harness, struct doctor *doctor, struct device_list *devices,
                       struct error *error)
{
    g_autoptr(GPtrArray) words = words_new();
    words_add(words, "%s", harness);
    words_add(words, "doctor");
    words_add(words, "--json");
    g_autofree char *out = NULL;
    int status;
    if (!child_run(words, &out, &status, error))
        return false;
    cJSON *json = json_parse(out, strlen(out), error);
    bool ok = json && json_check_format(json, "gemmgrade-doctor", 1, error) &&
              fields_read(json, doctor_fields, doctor, UNKNOWN_KEYS_IGNORED, error) &&
              fields_read(json, device_list_fields, devices, UNKNOWN_KEYS_IGNORED, error);
    cJSON_Delete(json);
    if (!ok && status > 128)
        return error_system(error, "\"%s doctor\" was ended by a signal: %s", harness,
                            strsignal(status - 128));
    return ok || error_system(error,
                              "\"%s doctor\" gave no usable answer (exit %d); is it of the same "
                              "release as gemm-grader?",
                              harness, status);
}

bool machine_choose(const struct machine_request *request, const struct device_list *all,
                    struct device_list *chosen, struct error *error)
{
    const char *wanted = request->device;
    const struct device *device = device_choose(all, wanted, error);
    if (!device)
        return false;
    long index;
    bool by_index = text_to_long(wanted, 0, DEVICES_MOST, &index);
    for (size_t i = 0; i < all->count && !by_index; i++) {
        const struct device *other = &all->devices[i];
        if (strcmp(other->name, request->model) == 0 &&
            (!*wanted || strcasecmp(wanted, device_type_names[other->type]) == 0 ||
             text_contains_folded(other->name, wanted))) {
            device = other;
            break;
        }
    }
    chosen->count = 0;
    for (size_t i = 0; i < all->count; i++) {
        const struct device *other = &all->devices[i];
        bool twin = !by_index && device->type == DEVICE_GPU &&
                    strcmp(other->name, device->name) == 0 &&
                    strcmp(other->driver, device->driver) == 0;
        if (other == device || twin)
            chosen->devices[chosen->count++] = *other;
    }
    return true;
}

static int jobs_for(const struct device_list *devices)
{
    int count = (int)devices->count;
    int most = devices->devices[0].type == DEVICE_GPU ? JOBS_PER_GPU * count : JOBS_PER_CPU;
    long pages = sysconf(_SC_PHYS_PAGES);
    long page_size = sysconf(_SC_PAGESIZE);
    if (pages > 0 && page_size > 0)
        most = (int)MIN_OF((long)most, pages / ((long)JOB_MEMORY / page_size));
    /* Some harnesses are always waiting for a GPU, so it takes more of them to fill the cores. */
    int cores = process_core_count();
    int wanted = devices->devices[0].type == DEVICE_GPU ? cores + cores / 2 : cores;
    return MAX_OF(count, MIN_OF(wanted, most));
}

static bool doctor_check(const struct doctor *doctor, const struct machine_request *request,
                         struct error *error)
{
    if (doctor->fault[0])
        return error_system(error, "no kernel can be graded here: %s", doctor->fault);
    if (doctor->inspection[0] && !request->no_inspect)
        return error_system(error, "Oclgrind is installed, but does not start: %s",
                            doctor->inspection);
    if (!doctor->oclgrind && !request->no_inspect)
        return error_system(error,
                            "Oclgrind is not installed, so races and stray reads would pass "
                            "unseen. Install it (sudo apt install oclgrind), or grade without it: "
                            "--no-inspect");
    if (!doctor->confined && !request->unconfined)
        return error_system(error,
                            "this machine cannot confine students' code (%s), so a kernel "
                            "could read or change your files. Use another machine, or accept that: "
                            "--unconfined",
                            doctor->confinement);
    return true;
}

bool machine_find(const struct machine_request *request, struct grading_machine *machine,
                  struct error *error)
{
    struct doctor doctor = {0};
    struct device_list all = {0};
    machine->request = *request;
    if (!harness_find(machine->harness, error) ||
        !doctor_ask(machine->harness, &doctor, &all, error) ||
        !machine_choose(request, &all, &machine->devices, error) ||
        !doctor_check(&doctor, request, error))
        return false;
    if (!doctor.confined)
        fprintf(stderr, "notice: kernels run unconfined on this machine (%s)\n",
                doctor.confinement);
    machine->cuda_on_gpu = doctor.cuda_on_gpu;
    machine->jobs = request->jobs > 0 ? request->jobs : jobs_for(&machine->devices);
    return true;
}

bool machine_check_fit(const struct grading_machine *machine, const struct assignment *assignment,
                       struct error *error)
{
    const struct machine_request *request = &machine->request;
    const struct device *device = &machine->devices.devices[0];
    enum device_type meant = assignment_device_type(assignment);
    if (device->type == meant)
        return true;
    if (assignment_is_timed(assignment, meant) && !assignment_is_timed(assignment, device->type))
        return request->no_speed ||
               error_system(error,
                            "every timed case is for a %s, and %s is none, so a slow kernel would "
                            "get full marks. Grade on another device, or leave speed out of the "
                            "scores: --no-speed",
                            meant == DEVICE_GPU ? "GPU" : "CPU", device->name);
    if (device->type == DEVICE_CPU && !request->device[0] && !request->model[0])
        fprintf(stderr,
                "warning: the course's GPU is %s, but no GPU was found, so this run is measured "
                "on the CPU. If that is meant, say --device cpu. If not, \"gemm-harness doctor\" "
                "says what is missing, and --switch-device moves the run\n",
                assignment->course_gpu.name);
    return true;
}

/* gemm-harness devices and doctor. */
#include "harness/commands.h"
#include "harness/submit/curl_library.h"
#include "harness/supervisor/machine.h"

static const struct field machine_fields[] = {
    {"devices", FIELD_LIST, LIST_MEMBER(struct machine_report, devices.devices, devices.count),
     .fields = device_fields},
    {"oclgrind", FIELD_BOOL, MEMBER(struct machine_report, oclgrind)},
    {"confined", FIELD_BOOL, MEMBER(struct machine_report, confined)},
    {"confinement", FIELD_TEXT, MEMBER(struct machine_report, confinement)},
    {"inspection", FIELD_TEXT, MEMBER(struct machine_report, inspection)},
    {"profiling", FIELD_TEXT, MEMBER(struct machine_report, profiling)},
    {"cuda_on_gpu", FIELD_BOOL, MEMBER(struct machine_report, cuda_on_gpu)},
    {"cuda", FIELD_TEXT, MEMBER(struct machine_report, cuda)},
    {"fault", FIELD_TEXT, MEMBER(struct machine_report, fault)},
    {0},
};

static bool can_submit(void)
{
    return curl_library_load(&(struct curl_library){0}, &(struct error){0});
}

static void devices_write(const struct device_list *list, const char *heading, struct buffer *out)
{
    struct error none;
    const struct device *usual = device_choose(list, NULL, &none);
    for (size_t i = 0; i < list->count; i++) {
        const struct device *device = &list->devices[i];
        buffer_printf(out, "%s%d  %s  %s, driver %s%s\n", heading, device->index,
                      device_type_names[device->type], device->name, device->driver,
                      device == usual ? "  (the default)" : "");
    }
}

static void machine_write_text(const struct machine_report *machine, struct buffer *out)
{
    devices_write(&machine->devices, "Device       ", out);
    buffer_printf(out, "Submitting   %s\n",
                  can_submit() ? "yes: libcurl"
                               : "no: it needs libcurl. Try: sudo apt install curl");
    buffer_printf(out, "CUDA         %s\n", machine->cuda);
    if (machine->fault[0])
        return;
    if (machine->oclgrind)
        buffer_add(out, "Inspection   yes: Oclgrind\n");
    else if (machine->inspection[0])
        buffer_printf(out, "Inspection   no: Oclgrind is installed, but does not start: %s\n",
                      machine->inspection);
    else
        buffer_add(
            out,
            "Inspection   no: races and stray reads go unseen. Try: sudo apt install oclgrind\n");
    buffer_printf(out, "Profile      %s%s\n", machine->profiling[0] ? "no: " : "yes",
                  machine->profiling);
    buffer_printf(out, "Confinement  %s: %s\n", machine->confined ? "yes" : "no",
                  machine->confinement);
}

static bool machine_write_json(const struct machine_report *machine, bool devices_only,
                               struct buffer *out, struct error *error)
{
    cJSON *json = devices_only ? fields_write(device_list_fields, &machine->devices)
                               : fields_write(machine_fields, machine);
    const char *format = devices_only ? "gemmgrade-devices/1" : "gemmgrade-doctor/1";
    bool whole = (devices_only || cJSON_AddBoolToObject(json, "libcurl", can_submit())) &&
                 cJSON_AddStringToObject(json, "format", format);
    bool ok = json_print(whole ? json : NULL, out, error);
    cJSON_Delete(json);
    return ok;
}

static bool machine_show(const struct arguments *arguments, bool devices_only, struct error *error)
{
    struct machine_report machine;
    struct error printing;
    struct buffer out = buffer_with_cap(64 * KIB);
    bool examined = machine_examine(&machine, devices_only, error);
    bool written = true;
    if (argument_value(arguments, "--json"))
        written = machine_write_json(&machine, devices_only, &out, &printing);
    else if (devices_only)
        devices_write(&machine.devices, "", &out);
    else
        machine_write_text(&machine, &out);
    written = written && command_print(&out, &printing);
    buffer_free(&out);
    if (examined && !written)
        *error = printing;
    return examined && written;
}

static bool devices_run(const struct arguments *arguments, struct error *error)
{
    return machine_show(arguments, true, error);
}

static bool doctor_run(const struct arguments *arguments, struct error *error)
{
    return machine_show(arguments, false, error);
}

static const struct flag flags[] = {{"--json", .help = "print JSON instead of text"}, {0}};

const struct command devices_command = {
    .name = "devices",
    .summary = "List the OpenCL devices",
    .flags = flags,
    .examples = "gemm-harness devices\n",
    .run = devices_run,
};

const struct command doctor_command = {
    .name = "doctor",
    .summary = "Say what this machine has and lacks",
    .details = "Lists the devices, and tries a trivial kernel, Oclgrind and confinement on the "
               "default one.\n",
    .flags = flags,
    .examples = "gemm-harness doctor\n",
    .run = doctor_run,
};

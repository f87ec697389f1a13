#include "harness/model/device.h"

#include "harness/base/text.h"

#include <strings.h>

const char *const device_type_names[] = {"any", "cpu", "gpu", NULL};

const struct field device_fields[] = {
    {"name", FIELD_TEXT, MEMBER(struct device, name), .required = true},
    {"type", FIELD_CHOICE, MEMBER(struct device, type), .choices = device_type_names},
    {"driver", FIELD_TEXT, MEMBER(struct device, driver)},
    {"index", FIELD_INT, MEMBER(struct device, index)},
    {0},
};

const struct field device_list_fields[] = {
    {"devices", FIELD_LIST, LIST_MEMBER(struct device_list, devices, count),
     .fields = device_fields},
    {0},
};

static const struct device *device_of_type(const struct device_list *list, enum device_type type)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->devices[i].type == type)
            return &list->devices[i];
    return NULL;
}

const struct device *device_choose(const struct device_list *list, const char *wanted,
                                   struct error *error)
{
    if (list->count == 0) {
        error_set(error, ERROR_SYSTEM,
                  "this machine has no OpenCL device. Install your GPU's OpenCL driver, or use the "
                  "CPU: sudo apt install pocl-opencl-icd");
        return NULL;
    }
    if (!wanted || !*wanted) {
        const struct device *gpu = device_of_type(list, DEVICE_GPU);
        return gpu ? gpu : &list->devices[0];
    }
    enum device_type type = strcasecmp(wanted, "cpu") == 0 ? DEVICE_CPU : DEVICE_GPU;
    if (strcasecmp(wanted, device_type_names[type]) == 0) {
        const struct device *device = device_of_type(list, type);
        if (!device)
            error_set(error, ERROR_SYSTEM, "this machine has no OpenCL %s. Install %s", wanted,
                      type == DEVICE_GPU ? "your GPU's OpenCL driver, or use the cpu"
                                         : "one: sudo apt install pocl-opencl-icd");
        return device;
    }
    long index;
    if (text_to_long(wanted, 0, (long)list->count - 1, &index))
        return &list->devices[index];
    bool is_index = text_to_long(wanted, 0, DEVICES_MOST, &index);
    for (size_t i = 0; i < list->count && !is_index; i++)
        if (text_contains_folded(list->devices[i].name, wanted))
            return &list->devices[i];
    error_set(error, ERROR_INPUT, "no device matches \"%s\"; \"gemm-harness devices\" lists them",
              wanted);
    return NULL;
}

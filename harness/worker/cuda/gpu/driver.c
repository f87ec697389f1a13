#include "harness/worker/cuda/gpu/driver.h"

#include <dlfcn.h>
#include <string.h>

/* Out of memory, unavailable, no device, uncorrectable memory, and not ready. */
static const int machine_faults[] = {2, 46, 100, 214, 802};

bool driver_open(struct driver *driver, struct error *error)
{
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
#define DRIVER_ROW(name, version, ...) {#name version, offsetof(struct driver, name)},
        DRIVER_FUNCTIONS(DRIVER_ROW)};
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return error_system(error, "NVIDIA's driver is not installed (%s)", dlerror());
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void *function = dlsym(library, functions[i].name);
        if (!function)
            return error_system(error, "NVIDIA's driver is too old: it lacks %s",
                                functions[i].name);
        memcpy((char *)driver + functions[i].offset, &function, sizeof function);
    }
    return DRIVER_CALL(driver, error, cuInit, 0);
}

bool driver_ok(const struct driver *driver, int code, const char *call, struct error *error)
{
    const char *name;
    if (code == 0)
        return true;
    if (driver->cuGetErrorName(code, &name) != 0)
        return error_system(error, "%s gave error %d", call, code);
    return error_system(error, "%s gave %s", call, name);
}

bool driver_accepts(const struct driver *driver, int code, const char *call, struct error *error)
{
    if (driver_ok(driver, code, call, error))
        return true;
    for (size_t i = 0; i < COUNT_OF(machine_faults); i++)
        if (code == machine_faults[i])
            return false;
    error->kind = ERROR_SUBMISSION;
    return false;
}

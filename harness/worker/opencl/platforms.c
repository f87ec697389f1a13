#include "harness/worker/opencl/platforms.h"

#include <string.h>

#define PLATFORMS_MOST 16
#define DEVICE_UUID_KHR 0x106A

static bool text_query(cl_device_id id, cl_device_info what, char out[DEVICE_NAME_SIZE])
{
    char whole[1024] = "";
    if (clGetDeviceInfo(id, what, sizeof whole - 1, whole, NULL) != CL_SUCCESS)
        return false;
    text_copy(out, DEVICE_NAME_SIZE, whole + strspn(whole, " "));
    text_make_safe_line(out);
    for (size_t end = strlen(out); end > 0 && out[end - 1] == ' '; end--)
        out[end - 1] = '\0';
    return true;
}

static void identity_find(cl_device_id id, struct device_address *address)
{
    unsigned long long uuid[2] = {0, 0};
    if (address->device.type == DEVICE_CPU)
        text_copy(address->identity, sizeof address->identity, "cpu");
    else if (clGetDeviceInfo(id, DEVICE_UUID_KHR, sizeof uuid, uuid, NULL) == CL_SUCCESS)
        text_format(address->identity, sizeof address->identity, "%llx%llx", uuid[0], uuid[1]);
    else
        text_format(address->identity, sizeof address->identity, "%d %s", address->twin,
                    address->device.name);
}

static bool device_describe(cl_device_id id, struct device_addresses *listed)
{
    struct device_address *address = &listed->addresses[listed->count];
    struct device *device = &address->device;
    cl_device_type type;
    if (!text_query(id, CL_DEVICE_NAME, device->name) ||
        !text_query(id, CL_DRIVER_VERSION, device->driver) ||
        clGetDeviceInfo(id, CL_DEVICE_TYPE, sizeof type, &type, NULL) != CL_SUCCESS)
        return false;
    device->type = type & CL_DEVICE_TYPE_CPU ? DEVICE_CPU : DEVICE_GPU;
    device->index = (int)listed->count;
    for (size_t i = 0; i < listed->count; i++)
        address->twin += strcmp(listed->addresses[i].device.name, device->name) == 0;
    identity_find(id, address);
    return true;
}

void platforms_list(struct device_addresses *listed, cl_device_id ids[DEVICES_MOST])
{
    cl_platform_id platforms[PLATFORMS_MOST];
    cl_uint platform_count;
    if (clGetPlatformIDs(PLATFORMS_MOST, platforms, &platform_count) != CL_SUCCESS)
        return;
    for (cl_uint p = 0; p < MIN_OF(platform_count, PLATFORMS_MOST); p++) {
        cl_device_id found[DEVICES_MOST];
        cl_uint count;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, DEVICES_MOST, found, &count) !=
            CL_SUCCESS)
            continue;
        for (cl_uint d = 0; d < MIN_OF(count, DEVICES_MOST) && listed->count < DEVICES_MOST; d++)
            if (device_describe(found[d], listed))
                ids[listed->count++] = found[d];
    }
}

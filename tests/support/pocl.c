#include "tests/support/pocl.h"

#include "tests/support/support.h"

void pocl_open(struct opencl_state *state, enum device_type type, char *arena)
{
    struct device_addresses found = {0};
    ck_assert(g_setenv("POCL_CACHE_DIR", scratch_path("cache"), TRUE));
    opencl_back_end.list(&found);
    ck_assert_uint_gt(found.count, 0);
    struct open_request request = {found.addresses[0]};
    request.address.device.type = type;
    struct device_limits limits;
    struct error error;
    assert_ok(opencl_back_end.open(state, &request, arena, &limits, &error), error);
}

#include "tests/support/pocl.h"

#include "harness/worker/opencl/platforms.h"
#include "tests/support/support.h"

void pocl_open(struct session *session, enum device_type type)
{
    struct device_survey survey;
    cl_device_id ids[DEVICES_MOST];
    ck_assert(g_setenv("POCL_CACHE_DIR", scratch_path("cache"), TRUE));
    platforms_survey(&survey, ids);
    ck_assert_uint_gt(survey.count, 0);
    struct open_request request = {survey.addresses[0]};
    request.address.device.type = type;
    struct opened opened;
    struct error error;
    assert_ok(session_open(session, &request, &opened, &error), error);
}

/* gemm-gradescope ASSIGNMENT RESULT KERNEL-NAME OUT: writes the harness's result as Gradescope's.
 * It exits 3, and says that nothing was graded, unless the harness reached a verdict on the kernel.
 */
#include "results.h"

#include <stdio.h>

static bool run_load(char **argv, struct assignment *assignment, struct result *result,
                     struct error *error)
{
    if (!result_load(argv[2], result, error) || !assignment_load(argv[1], assignment, error))
        return false;
    if (result->verdict == VERDICT_SYSTEM_ERROR)
        return error_system(error, "the machine failed: %s", result->message);
    return !result->partial || error_system(error, "%s is a partial result", argv[2]);
}

int main(int argc, char **argv)
{
    if (argc != 5) {
        fputs("usage: gemm-gradescope ASSIGNMENT RESULT KERNEL-NAME OUT\n", stderr);
        return ERROR_INPUT;
    }
    static struct assignment assignment;
    static struct result result;
    struct error error;
    bool judged = run_load(argv, &assignment, &result, &error);
    cJSON *json = !judged                      ? results_of_fault()
                  : result_awaits_gpu(&result) ? results_left_for_gpu()
                                               : results_of_run(&assignment, &result, argv[3]);
    bool ok = json_save(json, argv[4], &error) && judged;
    if (!ok)
        fprintf(stderr, "gemm-gradescope: %s\n", error.message);
    cJSON_Delete(json);
    result_free(&result);
    return ok ? 0 : ERROR_SYSTEM;
}

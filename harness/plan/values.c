#include "harness/plan/values.h"

bool sizes_read(const int64_t words[4], const struct size_list *list, int *count, size_t sizes[3],
                struct finding *fault)
{
    sizes[0] = sizes[1] = sizes[2] = 1;
    if (words[0] != 0 && (words[0] <= list->fewest || words[0] > 4))
        return fault_describe(fault, "%s must be %sthree sizes, separated by commas.", list->name,
                              list->fewest == 3 ? "" : "one to ");
    *count = words[0] ? (int)words[0] - 1 : 0;
    for (int i = 0; i < *count; i++) {
        int64_t size = words[i + 1];
        if (size < 1 || size > list->largest)
            return fault_describe(
                fault, "Size %d of %s comes to %lld at %s, but must be from 1 to %lld.%s", i + 1,
                list->name, (long long)size, shape_shown(fault->shape).text,
                (long long)list->largest, size < 1 ? list->advice : "");
        sizes[i] = (size_t)size;
    }
    return true;
}

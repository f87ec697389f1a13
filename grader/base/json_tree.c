#include "grader/base/json_tree.h"

bool json_put(cJSON *object, const char *key, cJSON *value, struct error *error)
{
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    if (cJSON_AddItemToObject(object, key, value))
        return true;
    cJSON_Delete(value);
    return error_memory(error);
}

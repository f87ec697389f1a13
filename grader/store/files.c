#define _GNU_SOURCE /* syncfs */
#include "grader/store/files.h"

#include "grader/sheet/date.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define RECORD_LARGEST MIB

struct store_path path_within(const char *folder, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    g_autofree char *inside = g_strdup_vprintf(format, values);
    va_end(values);
    struct store_path path;
    text_format(path.text, sizeof path.text, "%s/%s", folder, inside);
    return path;
}

bool name_is_temporary(const char *name)
{
    return g_pattern_match_simple("*.tmp-??????", name);
}

static int names_compare(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *folder_list(const char *folder, struct error *error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing && errno != ENOENT) {
        error_set_errno(error, "cannot read %s", folder);
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (!name_is_temporary(name))
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, names_compare);
    return names;
}

bool fields_load(const char *path, const char *name, const struct field *fields, void *target,
                 struct error *error)
{
    cJSON *json = json_load(path, RECORD_LARGEST, error);
    bool ok = json && ((json_check_format(json, name, 1, error) &&
                        fields_read(json, fields, target, UNKNOWN_KEYS_IGNORED, error)) ||
                       error_context(error, "%s", path));
    cJSON_Delete(json);
    return ok;
}

cJSON *fields_object(const char *name, const struct field *fields, const void *source)
{
    g_autofree char *format = g_strdup_printf("%s/1", name);
    cJSON *json = fields_write(fields, source);
    cJSON *first = cJSON_AddStringToObject(json, "format", format);
    if (first && cJSON_InsertItemInArray(json, 0, cJSON_DetachItemViaPointer(json, first)))
        return json;
    cJSON_Delete(json);
    return NULL;
}

bool fields_save(const char *path, const char *name, const struct field *fields, const void *source,
                 struct error *error)
{
    cJSON *json = fields_object(name, fields, source);
    bool ok = json_save(json, path, error);
    cJSON_Delete(json);
    return ok;
}

static bool sync_by(int (*sync_call)(int), const char *path, struct error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool ok =
        (descriptor >= 0 && (sync_call(descriptor) == 0 || errno == ENOSYS || errno == EINVAL)) ||
        error_errno(error, "cannot write %s", path);
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}

bool folder_sync(const char *folder, struct error *error)
{
    return sync_by(syncfs, folder, error);
}

bool path_sync(const char *path, struct error *error)
{
    return sync_by(fsync, path, error);
}

int file_lock(const char *path, int operation)
{
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    while (descriptor >= 0 && flock(descriptor, operation) != 0) {
        if (errno == EINTR)
            continue;
        int cause = errno;
        close(descriptor);
        errno = cause;
        return -1;
    }
    return descriptor;
}

bool moment_field_parse(const char *text, void *moment, struct error *error)
{
    g_autoptr(GDateTime) parsed = *text ? g_date_time_new_from_iso8601(text, NULL) : NULL;
    *(int64_t *)moment = parsed ? g_date_time_to_unix(parsed) : TIME_NONE;
    return parsed || !*text || error_input(error, "is not a time");
}

void moment_field_spell(const void *moment, char *text, size_t size)
{
    int64_t seconds = *(const int64_t *)moment;
    g_autoptr(GDateTime) utc = seconds != TIME_NONE ? g_date_time_new_from_unix_utc(seconds) : NULL;
    g_autofree char *spelled = utc ? g_date_time_format_iso8601(utc) : NULL;
    text_copy(text, size, spelled ? spelled : "");
}

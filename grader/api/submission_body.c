#include "grader/api/submission_body.h"

#include "harness/model/language.h"

#include <sodium.h>
#include <string.h>

_Static_assert(SOURCE_FILES_MOST == 32 && SOURCE_LARGEST == 1024 * KIB, "see SUBMISSION_TOO_LARGE");

static GBytes *content_read(const cJSON *file, struct error *error)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(file, "text"));
    const char *coded = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(file, "base64"));
    if (!text == !coded) {
        error_set(error, ERROR_INPUT, "needs either \"text\" or \"base64\"");
        return NULL;
    }
    if (text)
        return g_bytes_new(text, strlen(text));
    size_t size = strlen(coded) + 1;
    unsigned char *bytes = g_malloc(size);
    if (sodium_base642bin(bytes, size, coded, size - 1, "\r\n", &size, NULL,
                          sodium_base64_VARIANT_ORIGINAL) == 0)
        return g_bytes_new_take(bytes, size);
    g_free(bytes);
    error_set(error, ERROR_INPUT, "base64: is not valid");
    return NULL;
}

static void kernel_name(struct submission *submission, const char *name)
{
    const char *last = name;
    for (const char *letter = name; *letter; letter++)
        if (*letter == '/' || *letter == '\\')
            last = letter + 1;
    submission->kernel = language_of_file(last)->kernel_file;
    text_copy(submission->label, sizeof submission->label, *last ? last : submission->kernel);
    text_make_safe_line(submission->label);
}

/* A header keeps its name, since an #include must find it. stored_files_check has the other rules.
 */
static bool header_name_check(const struct submission *submission, const char *name,
                              struct error *error)
{
    char safe[SOURCE_NAME_SIZE];
    text_copy(safe, sizeof safe, name);
    text_make_safe_line(safe);
    if (strcmp(safe, name) != 0 || strpbrk(name, "\\:") || strcmp(name, REFERENCE_MARK) == 0)
        return error_input(error, "\"%s\" cannot be a header's name; rename it", safe);
    if (name_is_kernel_file(name))
        return error_input(error, "only the kernel, which comes first, may be named %s", name);
    return !stored_files_find(submission->files, name) ||
           error_input(error, "two files are named %s", name);
}

static bool file_read_into(const cJSON *file, struct submission *submission, size_t *total,
                           struct error *error)
{
    const char *name = json_member_text(file, "name");
    bool is_kernel = submission->files->len == 0;
    if (is_kernel)
        kernel_name(submission, name);
    else if (!header_name_check(submission, name, error))
        return false;
    g_autoptr(GBytes) content = content_read(file, error);
    if (!content)
        return false;
    size_t size;
    const void *data = g_bytes_get_data(content, &size);
    if (is_kernel && size == 0)
        return error_input(error, "the kernel is empty; save the file, and send it again");
    *total += size;
    stored_files_put(submission->files, is_kernel ? submission->kernel : name, data, size);
    return true;
}

bool submission_from_list(const cJSON *files, struct submission *submission, struct error *error)
{
    *submission = (struct submission){.files = stored_files_new()};
    if (!cJSON_IsArray(files) || !files->child)
        return error_input(error, "files: must list the kernel, and then its headers");
    size_t total = 0;
    for (const cJSON *file = files->child; file; file = file->next) {
        if (!file_read_into(file, submission, &total, error))
            return error_context(error, "files[%u]", submission->files->len);
        if (total > SOURCE_LARGEST || submission->files->len > SOURCE_FILES_MOST)
            return error_submission(error, SUBMISSION_TOO_LARGE);
    }
    if (stored_files_check(submission->files, error))
        return true;
    error->kind = ERROR_INPUT;
    return false;
}

bool submission_parse(const char *text, size_t length, struct submission *submission,
                      struct error *error)
{
    *submission = (struct submission){0};
    g_autoptr(cJSON) json = json_parse(text, length, error);
    return json && json_check_format(json, SUBMISSION_FORMAT, SUBMISSION_VERSION, error) &&
           submission_from_list(cJSON_GetObjectItemCaseSensitive(json, "files"), submission, error);
}

void submission_free(struct submission *submission)
{
    g_clear_pointer(&submission->files, g_ptr_array_unref);
}

static bool file_append(cJSON *list, const struct stored_file *file)
{
    cJSON *item = cJSON_CreateObject();
    g_autofree char *coded = g_base64_encode((const guchar *)file->data, file->size);
    return cJSON_AddItemToArray(list, item) && cJSON_AddStringToObject(item, "name", file->name) &&
           cJSON_AddStringToObject(item, "base64", coded);
}

cJSON *submission_to_list(const struct submission *submission)
{
    const struct stored_file *kernel = stored_files_find(submission->files, submission->kernel);
    g_autoptr(cJSON) list = cJSON_CreateArray();
    bool ok = list && file_append(list, kernel);
    for (guint i = 0; ok && i < submission->files->len; i++) {
        const struct stored_file *file = submission->files->pdata[i];
        ok = file == kernel || file_append(list, file);
    }
    return ok ? g_steal_pointer(&list) : NULL;
}

char *submission_sha256(const struct submission *submission)
{
    const struct stored_file *kernel = stored_files_find(submission->files, submission->kernel);
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)kernel->data,
                                       kernel->size);
}

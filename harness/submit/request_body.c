#include "harness/submit/request_body.h"

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/source/source.h"

static void base64_append(struct buffer *out, const struct buffer *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t start = 0; start < bytes->length; start += 3) {
        size_t count = MIN_OF(bytes->length - start, 3);
        unsigned long bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (i < count ? (unsigned char)bytes->data[start + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            buffer_append(out, i <= count ? &digits[bits >> (18 - 6 * i) & 63] : "=", 1);
    }
}

static bool file_add(cJSON *files, const char *folder, const char *name, const char *ending,
                     struct error *error)
{
    char path[PATH_SIZE];
    char shown[2 * SOURCE_NAME_SIZE];
    text_format(shown, sizeof shown, "%s%s", name, ending);
    text_make_safe_line(shown);
    struct buffer bytes = buffer_with_cap(SOURCE_LARGEST);
    struct buffer coded = buffer_with_cap(2 * SOURCE_LARGEST);
    bool ok = path_join(path, folder, name, error) && file_read(path, &bytes, error);
    base64_append(&coded, &bytes);
    cJSON *file = cJSON_CreateObject();
    bool added = cJSON_AddItemToArray(files, file) &&
                 cJSON_AddStringToObject(file, "name", shown) &&
                 cJSON_AddStringToObject(file, "base64", buffer_text(&coded));
    ok = ok && buffer_check(&coded, error) && (added || error_memory(error));
    buffer_free(&coded);
    buffer_free(&bytes);
    return ok;
}

char *request_body_of(const struct assignment *assignment, const char *path, struct error *error)
{
    char folder[PATH_SIZE];
    if (path_is_folder(path))
        text_copy(folder, sizeof folder, path);
    else
        path_folder(folder, path);
    struct assignment without_headers = *assignment; /* the course's machine has its own */
    without_headers.cuda.header_count = 0;
    struct source source;
    cJSON *json = cJSON_CreateObject();
    cJSON *files = cJSON_AddArrayToObject(json, "files");
    bool ok = source_load_for(&without_headers, path, &source, error) &&
              ((files && cJSON_AddStringToObject(json, "format", "gemmgrade-submission/1")) ||
               error_memory(error));
    /* The server tells the language by the kernel's name. */
    const struct language *language = &languages[source.language];
    const char *ending = language_of_file(source.files[0].name) == language ? "" : language->ending;
    for (size_t i = 0; ok && i < source.file_count; i++)
        ok = file_add(files, folder, source.files[i].name, i == 0 ? ending : "", error);
    char *text = ok ? cJSON_PrintUnformatted(json) : NULL;
    if (ok && !text)
        error_set(error, ERROR_SYSTEM, "out of memory");
    cJSON_Delete(json);
    source_free(&source);
    return text;
}

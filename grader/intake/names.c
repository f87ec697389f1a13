#include "grader/intake/names.h"

#include "grader/base/pattern.h"
#include "harness/base/file.h"
#include "harness/base/text.h"

#include <string.h>

#define ARCHIVE_ENDING "\\.(zip|7z|rar|egg|alz|tgz|tbz2?|txz|tar(-[0-9]+)?)$"
#define COMPRESSED_ENDING "\\.(gz|bz2|xz|zst)$"
#define KERNEL_ENDING "\\.(cl|ocl|opencl)(\\.txt)*$"
#define CUDA_ENDING "\\.cu(\\.txt)*$"

char *path_clean(const char *text)
{
    g_autofree char *safe = g_strdup(text);
    text_make_safe_line(safe);
    g_autofree char *composed = g_utf8_normalize(safe, -1, G_NORMALIZE_NFC);
    g_auto(GStrv) parts = g_strsplit_set(composed, "/\\", -1);
    GString *path = g_string_new(*text == '/' || *text == '\\' ? "/" : "");
    for (char **part = parts; *part; part++) {
        if (!**part || strcmp(*part, ".") == 0)
            continue;
        if (path->len > 0 && path->str[path->len - 1] != '/')
            g_string_append_c(path, '/');
        g_string_append(path, *part);
    }
    return g_string_free(path, FALSE);
}

bool path_climbs(const char *path)
{
    static struct pattern climbs = {.text = "^/|^[a-z]:/|(^|/)\\.\\.(/|$)"};
    return pattern_matches(&climbs, path);
}

bool path_is_junk(const char *path)
{
    static struct pattern junk = {.text =
                                      "(^|/)(\\.[^/]*|__macosx|thumbs\\.db|desktop\\.ini)(/|$)|~$"};
    return pattern_matches(&junk, path) && !path_climbs(path);
}

bool path_is_archive(const char *path)
{
    static struct pattern archive = {.text = ARCHIVE_ENDING "|" COMPRESSED_ENDING};
    return pattern_matches(&archive, path_name(path));
}

enum file_role path_role(const char *path, const struct language_list *accepted)
{
    static struct {
        struct pattern pattern;
        enum file_role role;
        bool needs_cuda;
    } roles[] = {
        {{.text = CUDA_ENDING}, FILE_KERNEL, true},
        {{.text = "\\.cuh(\\.txt)*$"}, FILE_HEADER, true},
        {{.text = KERNEL_ENDING}, FILE_KERNEL, false},
        {{.text = "\\.(h|hpp|clh|inc|inl|def)(\\.txt)*$|^launch.*\\.txt$"}, FILE_HEADER, false},
        {{.text = "(kernel|gemm|matmul).*\\.(txt|c|cpp|cu)$|^kernel$"}, FILE_STAND_IN, false},
    };
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if ((!roles[i].needs_cuda || language_is_listed(accepted, LANGUAGE_CUDA)) &&
            pattern_matches(&roles[i].pattern, path_name(path)))
            return roles[i].role;
    return path_is_archive(path) ? FILE_ARCHIVE : FILE_OTHER;
}

bool path_is_work(const char *path, const struct language_list *accepted)
{
    enum file_role role = path_role(path, accepted);
    return role == FILE_KERNEL || role == FILE_ARCHIVE;
}

bool path_is_text(const char *path)
{
    static struct pattern text = {.text = "\\.(txt|c|cc|cpp|cu)$"};
    return pattern_matches(&text, path);
}

bool path_is_aside(const char *path)
{
    static struct pattern aside = {.text = "(^|/"
                                           ")(reference|ladder|baseline|samples?|examples?|"
                                           "skeleton|harness|tests?|build|old|backup|bak)/"};
    return pattern_matches(&aside, path);
}

char *path_uncompressed(const char *path)
{
    static struct pattern ending = {
        .text = "((?<=\\.c[lu]|\\.h)(-[0-9]+| ?\\([0-9]+\\)))?" COMPRESSED_ENDING};
    return pattern_remove(&ending, path);
}

char *path_stem(const char *path)
{
    static struct pattern ending = {.text = ARCHIVE_ENDING "|" KERNEL_ENDING "|" CUDA_ENDING};
    g_autofree char *name = path_uncompressed(path_name(path));
    return pattern_remove(&ending, name);
}

char *path_original_name(const char *path)
{
    static struct pattern added = {
        .text = "(-[0-9]{1,3}| ?\\([0-9]+\\)|[-_ ]?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}){1,3}"
                "(?=\\.[a-z.]+$)|(?<=\\.c[lu]|\\.h)(\\.txt|\\.c[lu]){1,3}$"};
    g_autofree char *lower = g_ascii_strdown(path_name(path), -1);
    return pattern_remove(&added, lower);
}

bool file_name_is_generic(const char *name)
{
    static struct pattern generic = {.text = "^(kernels?|s?gemm|matmul|skeleton)(\\.|$)"};
    g_autofree char *original = path_original_name(name);
    return pattern_matches(&generic, original);
}

bool folder_name_is_generic(const char *name)
{
    static struct pattern generic = {.text =
                                         "^(src|source|code|kernels?|opencl|cl|s?gemm|matmul|"
                                         "submissions?|mine|solution|final|new|"
                                         "(v|hw|lab|pa|homework|assignment|project)[-_ ]?[0-9]?)$"};
    return pattern_matches(&generic, name);
}

bool name_is_version(const char *name)
{
    static struct pattern version = {
        .text = "kernel|gemm|matmul|naive|til(e|ing)|block|vector|regist|fast|optimi|final|backup|"
                "^(old|new|basic|simple|(v|k|ver|version|step|stage|try|attempt|part|task)"
                "[-_ ]?[0-9]{1,2})(\\.|_|$)"};
    return pattern_matches(&version, name);
}

void prefix_narrow(char *prefix, const char *name)
{
    size_t shared = 0;
    while (prefix[shared] && prefix[shared] == name[shared])
        shared++;
    prefix[shared] = '\0';
}

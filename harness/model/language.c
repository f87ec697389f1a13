#include "harness/model/language.h"

#include "harness/base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define REWORDED_LONGEST (8 * KIB)

const char *const language_names[LANGUAGE_COUNT + 1] = {"opencl", "cuda"};

static const struct wording opencl_words[] = {{0}};

/* The first row that matches is used, so a longer phrase comes before its parts. */
static const struct wording cuda_words[] = {
    {"work-item", "thread"},
    {"work-group", "block"},
    {"local memory", "shared memory"},
    {"local tiles", "shared tiles"},
    {"from local", "from shared"},
    {"local load", "shared load"},
    {"__local memory", "shared memory"},
    {"__local", "__shared__"},
    {"private array", "thread's own array"},
    {"private variable", "variable of the thread's own"},
    {"barrier(CLK_LOCAL_MEM_FENCE)", "__syncthreads()"},
    {"sizes in the launch", "sizes of the grid"},
    {"from id 0 and the row from id 1", "from x and the row from y"},
    {"dimension 0 of the grid", "threadIdx.x"},
    {"dimension 0", "threadIdx.x"},
    {"dimension 1", "threadIdx.y"},
    {"of the group", "of the block"},
    {"×16 group", "×16 block"},
    {": vload4 is made as four separate reads", ""},
    {"SGEMM_FILL", "cudaMemset"},
    {"host function, or the code of the SGEMM_ macros,", "host code"},
    {"host function, or in what the SGEMM_ macros call", "host code"},
    {"host function", "host code"},
    {0},
};

const struct language languages[LANGUAGE_COUNT] = {
    {LANGUAGE_OPENCL, "OpenCL", ".cl", "kernel.cl", "skeleton.cl", "docs/launch.md", "", false,
     opencl_words},
    {LANGUAGE_CUDA, "CUDA", ".cu", "kernel.cu", "skeleton.cu", "docs/cuda.md", "__global__", true,
     cuda_words},
};

const struct language_list every_language = {{LANGUAGE_OPENCL, LANGUAGE_CUDA}, LANGUAGE_COUNT};

bool language_is_listed(const struct language_list *list, enum language_id id)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->ids[i] == id)
            return true;
    return false;
}

static bool name_has_ending(const char *name, const struct language *language)
{
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, language->ending) == 0;
}

const struct language *language_of_file(const char *name)
{
    for (size_t i = 0; i < LANGUAGE_COUNT; i++)
        if (name_has_ending(name, &languages[i]))
            return &languages[i];
    return &languages[LANGUAGE_OPENCL];
}

const struct language *language_choose(const struct language_list *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++)
        if (name_has_ending(name, &languages[list->ids[i]]))
            return &languages[list->ids[i]];
    return &languages[list->ids[0]];
}

bool name_is_kernel_file(const char *name)
{
    return strcmp(name, language_of_file(name)->kernel_file) == 0;
}

struct kernel_files kernel_files_shown(const struct language_list *list)
{
    struct kernel_files shown = {""};
    for (size_t i = 0; i < list->count; i++)
        text_join(shown.text, sizeof shown.text, " or ", languages[list->ids[i]].kernel_file);
    return shown;
}

static const struct wording *wording_at(const struct wording *words, const char *text)
{
    for (; words->opencl; words++)
        if (strncasecmp(text, words->opencl, strlen(words->opencl)) == 0)
            return words;
    return NULL;
}

void language_reword(enum language_id id, char *text, size_t size)
{
    char reworded[REWORDED_LONGEST];
    size_t length = 0;
    bool changed = false;
    for (const char *next = text; *next && length < sizeof reworded - 1;) {
        const struct wording *found = wording_at(languages[id].words, next);
        if (!found) {
            reworded[length++] = *next++;
            continue;
        }
        text_copy(reworded + length, sizeof reworded - length, found->own);
        if (isupper((unsigned char)*next) && islower((unsigned char)found->opencl[0]))
            reworded[length] = (char)toupper((unsigned char)reworded[length]);
        length += strlen(reworded + length);
        next += strlen(found->opencl);
        changed = true;
    }
    reworded[length] = '\0';
    if (changed)
        text_copy(text, size, reworded);
}

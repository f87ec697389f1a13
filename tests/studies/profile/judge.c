/* Compares the profiles of the study's kernels with their speeds on an H100:
 *
 *     judge FOLDER [ADVICE]
 *
 * FOLDER holds speeds.tsv, and N.json for its Nth row. What is judged is the model that the
 * harness carries. With ADVICE, the model is also fitted afresh to the rows marked "fit", which
 * prints the costs for harness/model/gpu_model.c. The exit status is 1 if a target is missed. */
#include "harness/profile/fit.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SHAPES 3
#define KERNELS_MOST 1000
#define CLEARLY_FASTER 1.2

struct kernel {
    char *name, *role;
    double speeds[SHAPES], gflops;
    struct profile profile;
};

struct study {
    struct kernel kernels[KERNELS_MOST];
    size_t count;
    int misses;
};

/* The rows of a table, without its comments. */
static GPtrArray *table_read(const char *path, guint columns)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        g_error("cannot read %s", path);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (char **line = lines; *line; line++) {
        if (!**line || **line == '#')
            continue;
        g_ptr_array_add(rows, g_strsplit(*line, "\t", -1));
        if (g_strv_length(rows->pdata[rows->len - 1]) < columns)
            g_error("%s: too few columns in: %s", path, *line);
    }
    return rows;
}

static void kernels_load(struct study *study, const char *folder, const GPtrArray *rows)
{
    for (; study->count < rows->len && study->count < KERNELS_MOST; study->count++) {
        char **cells = rows->pdata[study->count];
        struct kernel *kernel = &study->kernels[study->count];
        *kernel = (struct kernel){cells[0], cells[1], .gflops = 1};
        int given = (int)MIN(g_strv_length(cells) - 2, SHAPES); /* one is their geometric mean */
        for (int i = 0; i < given; i++) {
            kernel->speeds[i] = g_ascii_strtod(cells[2 + i], NULL);
            kernel->gflops *= pow(kernel->speeds[i], 1.0 / given);
        }
        struct error error;
        g_autofree char *path = g_strdup_printf("%s/%zu.json", folder, study->count + 1);
        cJSON *json = json_load(path, MIB, &error);
        if (!json ||
            !fields_read(json, profile_fields, &kernel->profile, UNKNOWN_KEYS_IGNORED, &error))
            g_error("%s: %s", kernel->name, error.message);
        cJSON_Delete(json);
        if (kernel->profile.shape_count != SHAPES) {
            printf("No whole prediction for %s: %s\n", kernel->name, kernel->profile.reason);
            study->misses++;
        }
    }
}

static double factor_off(const struct kernel *kernel)
{
    return profile_predicts(&kernel->profile)
               ? exp(fabs(log(kernel->profile.gflops / kernel->gflops)))
               : INFINITY;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void target_require(struct study *study, bool met, const char *target)
{
    if (!met) {
        printf("MISSED: %s\n", target);
        study->misses++;
    }
}

/* `roles` is a list of words. */
static void accuracy_judge(struct study *study, const char *roles, bool has_targets)
{
    double factors[KERNELS_MOST], close = 0, inside = 0, pairs = 0, ordered = 0;
    size_t count = 0;
    for (const struct kernel *a = study->kernels; a < study->kernels + study->count; a++) {
        if (!strstr(roles, a->role))
            continue;
        factors[count++] = factor_off(a);
        close += factor_off(a) <= 1.5;
        inside += a->gflops >= a->profile.gflops_low && a->gflops <= a->profile.gflops_high;
        for (const struct kernel *b = study->kernels; b < study->kernels + study->count; b++)
            if (strstr(roles, b->role) && a->gflops >= CLEARLY_FASTER * b->gflops) {
                pairs++;
                ordered += a->profile.gflops > b->profile.gflops;
            }
    }
    if (count == 0)
        return;
    qsort(factors, count, sizeof *factors, ascending);
    double total = (double)count, median = factors[count / 2] - 1;
    printf("%-20s %7zu %11.1f%% %11.0f%% %8.1f%% of %-6.0f %7.0f%% %15.2f\n", roles, count,
           100 * median, 100 * close / total, 100 * ordered / pairs, pairs, 100 * inside / total,
           factors[count * 4 / 5]);
    if (!has_targets)
        return;
    target_require(study, median <= 0.15, "a median error of at most 15%");
    target_require(study, close >= 0.9 * total, "90% within a factor of 1.5");
    target_require(study, ordered >= 0.95 * pairs, "95% of the pairs in order");
    target_require(study, inside >= 0.8 * total, "80% inside the stated range");
}

static const struct kernel *kernel_named(const struct study *study, const char *name)
{
    for (size_t i = 0; i < study->count; i++)
        if (strcmp(study->kernels[i].name, name) == 0)
            return &study->kernels[i];
    g_error("speeds.tsv has no %s", name);
}

/* A row counts only while the profile still gives, first, the advice that was followed. */
static void advice_judge(struct study *study, const GPtrArray *rows, const char *part)
{
    int count = 0, faster = 0;
    const struct kernel *after = NULL;
    printf("\n%-62s %-15s %9s %9s %8s\n", part, "first advice", "predicted", "measured", "GFLOP/s");
    for (guint i = 0; i < rows->len; i++) {
        char **cells = rows->pdata[i];
        if (strcmp(cells[0], part) != 0)
            continue;
        const struct kernel *before = kernel_named(study, cells[1]);
        const struct profile_advice *first = &before->profile.advice[0];
        const char *given = before->profile.advice_count ? advice_names[first->kind] : "none";
        after = kernel_named(study, cells[3]);
        bool is_followed = strcmp(given, cells[2]) == 0;
        printf("%-62s %-15s %8.2fx %8.2fx %8.0f%s\n", before->name, given, first->speedup,
               after->gflops / before->gflops, after->gflops,
               is_followed ? "" : "  (other advice was followed)");
        count++;
        faster += is_followed && after->gflops > 1.02 * before->gflops;
    }
    printf("Faster in %d of %d.\n", faster, count);
    if (strcmp(part, "pair") == 0)
        target_require(study, count >= 20 && faster >= 0.9 * count, "faster in 18 of 20");
    else
        target_require(study, after && faster == count && after->gflops > 15000,
                       "past 15,000 GFLOP/s");
}

static void costs_refit(const struct study *study)
{
    static struct fit_sample samples[SHAPES * KERNELS_MOST];
    size_t count = 0;
    for (const struct kernel *next = study->kernels; next < study->kernels + study->count; next++)
        for (size_t i = 0; strcmp(next->role, "fit") == 0 && i < next->profile.shape_count; i++)
            samples[count++] = (struct fit_sample){
                next->profile.shapes[i].workload,
                2e-9 * shape_volume(next->profile.shapes[i].shape) / next->speeds[i]};
    struct gpu_model model = *gpu_model_default();
    gpu_model_fit(&model, samples, count);
    printf("\nFitted afresh:");
    for (const struct field *field = gpu_model_fields; field->key; field++)
        if (field->offset >= offsetof(struct gpu_model, issue_cycles))
            printf(" %s %.3g", field->key, *(double *)(void *)((char *)&model + field->offset));
    printf("\n");
}

int main(int argc, char **argv)
{
    static struct study study;
    if (argc < 2)
        g_error("usage: judge FOLDER [ADVICE]");
    g_autofree char *path = g_build_filename(argv[1], "speeds.tsv", NULL);
    g_autoptr(GPtrArray) rows = table_read(path, 3);
    kernels_load(&study, argv[1], rows);
    for (const struct kernel *next = study.kernels; next < study.kernels + study.count; next++)
        if (factor_off(next) > 1.5)
            printf("Far off: %s, predicted %.0f, measured %.0f\n", next->name, next->profile.gflops,
                   next->gflops);
    printf("\nRows                 kernels median error  within 1.5x   pairs in order   in range  "
           "80%% are within\n");
    if (argc == 2) {
        accuracy_judge(&study, "fit other later cuda", true);
        return study.misses > 0;
    }
    accuracy_judge(&study, "fit", false);
    accuracy_judge(&study, "other", false);
    accuracy_judge(&study, "later", false);
    accuracy_judge(&study, "other later", true);
    accuracy_judge(&study, "cuda", true);
    g_autoptr(GPtrArray) advice = table_read(argv[2], 4);
    advice_judge(&study, advice, "pair");
    advice_judge(&study, advice, "chain");
    costs_refit(&study);
    return study.misses > 0;
}

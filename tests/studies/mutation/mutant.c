#include "tests/studies/mutation/mutant.h"

#include "harness/base/random.h"
#include "harness/source/token.h"

#include <string.h>

const char *const fault_class_names[FAULT_CLASS_COUNT] = {[FAULT_INDEX] = "index",
                                                          [FAULT_BOUND] = "bound",
                                                          [FAULT_BARRIER] = "barrier",
                                                          [FAULT_SIGN] = "sign",
                                                          [FAULT_PLAN] = "plan"};

enum where {
    ANYWHERE,
    IN_SUBSCRIPT,
    OUTSIDE_SUBSCRIPTS
};

static const struct edit {
    enum fault_class fault;
    enum where where;
    const char *after; /* the words that the token may follow, or NULL for any */
    const char *from, *to;
} edits[] = {
    {FAULT_INDEX, IN_SUBSCRIPT, NULL, "M", "N"},
    {FAULT_INDEX, IN_SUBSCRIPT, NULL, "N", "K"},
    {FAULT_INDEX, IN_SUBSCRIPT, NULL, "N", "M"},
    {FAULT_INDEX, IN_SUBSCRIPT, NULL, "K", "N"},
    {FAULT_INDEX, IN_SUBSCRIPT, NULL, "]", " + 1]"},
    {FAULT_INDEX, IN_SUBSCRIPT, NULL, "]", " - 1]"},
    {FAULT_INDEX, ANYWHERE, NULL, "/", "%"},
    {FAULT_INDEX, ANYWHERE, NULL, "%", "/"},
    {FAULT_INDEX, ANYWHERE, NULL, "get_local_id", "get_global_id"},
    {FAULT_INDEX, ANYWHERE, NULL, "get_global_id", "get_local_id"},
    {FAULT_BOUND, ANYWHERE, NULL, "<", "<="},
    {FAULT_BOUND, ANYWHERE, NULL, "<", "+ 1 <"},
    {FAULT_BOUND, ANYWHERE, NULL, "<=", "<"},
    {FAULT_BOUND, ANYWHERE, NULL, "<=", "- 1 <="},
    {FAULT_BOUND, ANYWHERE, NULL, ">=", ">"},
    {FAULT_BOUND, ANYWHERE, NULL, "&&", "||"},
    {FAULT_BOUND, ANYWHERE, NULL, "||", "&&"},
    {FAULT_BOUND, OUTSIDE_SUBSCRIPTS, "< <= >=", "M", "N"},
    {FAULT_BOUND, OUTSIDE_SUBSCRIPTS, "< <= >=", "N", "M"},
    {FAULT_BOUND, OUTSIDE_SUBSCRIPTS, "< <= >=", "K", "N"},
    {FAULT_BOUND, OUTSIDE_SUBSCRIPTS, "=", "0", "1"},
    {FAULT_BARRIER, ANYWHERE, NULL, "barrier", "(void)"},
    {FAULT_BARRIER, ANYWHERE, NULL, "barrier", "if (get_local_id(0) > 0) barrier"},
    {FAULT_BARRIER, ANYWHERE, NULL, "CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE"},
    {FAULT_BARRIER, ANYWHERE, NULL, "wait_group_events", "if (0) wait_group_events"},
    {FAULT_BARRIER, ANYWHERE, NULL, "__syncthreads", "if (0) __syncthreads"},
    {FAULT_BARRIER, ANYWHERE, NULL, "__syncthreads", "__syncwarp"},
    {FAULT_BARRIER, ANYWHERE, NULL, "__syncwarp", "if (0) __syncwarp"},
    {FAULT_BARRIER, ANYWHERE, NULL, "__pipeline_wait_prior", "(void)"},
    {FAULT_BARRIER, ANYWHERE, NULL, "__pipeline_commit", "if (0) __pipeline_commit"},
    {FAULT_SIGN, ANYWHERE, NULL, "+", "-"},
    {FAULT_SIGN, ANYWHERE, NULL, "-", "+"},
    {FAULT_SIGN, ANYWHERE, NULL, "+=", "-="},
    {FAULT_PLAN, ANYWHERE, NULL, "M", "N"},
    {FAULT_PLAN, ANYWHERE, NULL, "N", "M"},
    {FAULT_PLAN, ANYWHERE, NULL, "N", "K"},
    {FAULT_PLAN, ANYWHERE, NULL, "K", "N"},
    {FAULT_PLAN, ANYWHERE, NULL, "K", "M"},
    {FAULT_PLAN, ANYWHERE, NULL, "M", "(M - 1)"},
    {FAULT_PLAN, ANYWHERE, NULL, "N", "(N - 1)"},
    {FAULT_PLAN, ANYWHERE, NULL, "K", "(K - 1)"},
    {FAULT_PLAN, ANYWHERE, NULL, "T", "T / 2"},
    {FAULT_PLAN, ANYWHERE, NULL, "*", "+"},
    {FAULT_PLAN, ANYWHERE, NULL, "||", "&&"},
    {FAULT_PLAN, ANYWHERE, NULL, "0.0f", "1.0f"},
    {FAULT_PLAN, ANYWHERE, NULL, "A", "B"},
    {FAULT_PLAN, ANYWHERE, NULL, "B", "A"},
    {FAULT_PLAN, ANYWHERE, ",", "turned", "again"},
    {FAULT_PLAN, ANYWHERE, ",", "again", "turned"},
    {FAULT_PLAN, ANYWHERE, ",", "product", "C"},
    {FAULT_PLAN, ANYWHERE, "; {", "SGEMM_LAUNCH", "if (0) SGEMM_LAUNCH"},
    {FAULT_PLAN, ANYWHERE, NULL, "SGEMM_FILL", "if (0) SGEMM_FILL"},
};

struct site {
    const char *kernel;
    struct token token, previous;
    int braces, subscripts;
    bool in_directive, in_declaration, in_host;
};

static bool edit_applies(const struct edit *edit, const struct site *site)
{
    bool placed =
        edit->where == ANYWHERE || (edit->where == IN_SUBSCRIPT) == (site->subscripts > 0);
    return site->braces > 0 && !site->in_directive && !site->in_declaration && placed &&
           site->in_host == (edit->fault == FAULT_PLAN) && token_is(&site->token, edit->from) &&
           (!edit->after || token_among(&site->previous, edit->after));
}

static struct mutant *mutant_make(const struct edit *edit, const struct site *site)
{
    const char *start = site->token.text, *end = start + site->token.length, *line = start;
    while (line > site->kernel && line[-1] != '\n')
        line--;
    struct mutant *mutant = g_new0(struct mutant, 1);
    mutant->fault = edit->fault;
    mutant->text =
        g_strdup_printf("%.*s%s%s", (int)(start - site->kernel), site->kernel, edit->to, end);
    mutant->change =
        g_strstrip(g_strdup_printf("%.*s«%s»«%s»%.*s", (int)(start - line), line, edit->from,
                                   edit->to, (int)strcspn(end, "\n"), end));
    return mutant;
}

static void mutant_free(void *pointer)
{
    struct mutant *mutant = pointer;
    g_free(mutant->text);
    g_free(mutant->change);
    g_free(mutant);
}

/* Lines repeat, barriers above all, so later copies are numbered. */
static void mutant_enter(GPtrArray *mutants, struct mutant *mutant, guint64 seed)
{
    int copies = 1;
    for (guint i = 0; i < mutants->len; i++)
        copies += g_str_has_prefix(((struct mutant *)mutants->pdata[i])->change, mutant->change);
    if (copies > 1) {
        char *plain = mutant->change;
        mutant->change = g_strdup_printf("%s (%d)", plain, copies);
        g_free(plain);
    }
    mutant->lot = random_mix(seed ^ random_hash_text(mutant->change));
    g_ptr_array_add(mutants, mutant);
}

/* The sizes in an array's declaration are left alone: a larger array is no fault. */
static void site_advance(struct site *site, struct token token)
{
    site->braces += token_is(&site->token, "{") - token_is(&site->token, "}");
    site->subscripts += token_is(&site->token, "[") - token_is(&site->token, "]");
    site->in_host = token_is(&token, "SGEMM_HOST") ||
                    (site->in_host && (site->braces > 0 || token_is(&token, "{")));
    if (token.opens_line)
        site->in_directive = token_is(&token, "#");
    if (token.opens_line && token_among(&token, "__local float float4"))
        site->in_declaration = true;
    if (token_among(&site->token, "= ;"))
        site->in_declaration = token.opens_line && token_among(&token, "__local float float4");
    site->previous = site->token;
    site->token = token;
}

static int lots_compare(const void *a, const void *b)
{
    guint64 first = (*(struct mutant *const *)a)->lot, second = (*(struct mutant *const *)b)->lot;
    return (first > second) - (first < second);
}

GPtrArray *mutants_draw(const char *kernel, guint64 seed, const int quotas[FAULT_CLASS_COUNT])
{
    GPtrArray *mutants = g_ptr_array_new_with_free_func(mutant_free);
    struct lexer lexer = {.next = kernel};
    struct site site = {.kernel = kernel, .token = {.text = ""}};
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        site_advance(&site, token);
        for (size_t i = 0; i < COUNT_OF(edits); i++)
            if (edit_applies(&edits[i], &site))
                mutant_enter(mutants, mutant_make(&edits[i], &site), seed);
    }
    g_ptr_array_sort(mutants, lots_compare);
    int drawn[FAULT_CLASS_COUNT] = {0};
    for (guint i = 0; i < mutants->len;) {
        enum fault_class fault = ((struct mutant *)mutants->pdata[i])->fault;
        if (drawn[fault]++ < quotas[fault])
            i++;
        else
            g_ptr_array_remove_index(mutants, i);
    }
    return mutants;
}

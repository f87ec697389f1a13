/* Oclgrind speaks OpenCL C 1.2. Its 2.0 mode is no help: it cannot run the generic pointers that
 * the mode brings, nor most of the new functions. */
#include "harness/inspect/builtins.h"

#include <string.h>

/* Oclgrind has no body for a function that is only `inline`, unless its optimiser inlined it.
 * Our own functions have no debugging information, so a fault is placed where they are called. */
static const char common[] =
    "#define inline\n"
    "#define __inline\n"
    "#define __inline__\n"
    "#define GEMMGRADE_OURS static __attribute__((overloadable, always_inline, nodebug))\n"
    "#define GEMMGRADE_FIRST(first, ...) first\n"
    "#define GEMMGRADE_EACH_TYPE(make, space) make(space, int, uint) make(space, uint, uint) \\\n"
    "    make(space, float, uint) make(space, long, ulong) make(space, ulong, ulong) \\\n"
    "    make(space, double, ulong)\n";

static const char scopes[] =
    "typedef enum { memory_scope_work_item, memory_scope_work_group, memory_scope_device,\n"
    "    memory_scope_all_svm_devices, memory_scope_all_devices } memory_scope;\n"
    "typedef enum { memory_order_relaxed, memory_order_acquire, memory_order_release,\n"
    "    memory_order_acq_rel, memory_order_seq_cst } memory_order;\n";

static const char local_id[] =
    "GEMMGRADE_OURS size_t get_local_linear_id(void) { return get_local_id(0) +\n"
    "    get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2)); }\n";

static const char global_id[] =
    "GEMMGRADE_OURS size_t get_global_linear_id(void) { return get_global_id(0) +\n"
    "    get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2)); }\n";

static const char enqueued_size[] =
    "GEMMGRADE_OURS size_t get_enqueued_local_size(uint i) { return get_local_size(i); }\n";

/* Only the first argument matters to Oclgrind. */
static const char group_barrier[] =
    "#define work_group_barrier(...) barrier(GEMMGRADE_FIRST(__VA_ARGS__, 0))\n";

static const char trailing_zeros[] = "#define ctz(x) popcount(~(x) & ((x) - 1))\n";

/* gemmgrade_load is also what a guess before a compare-and-exchange becomes: see rewrite.c. */
static const char atomic_functions[] =
    "#define GEMMGRADE_ATOMICS(space, type, word) \\\n"
    "GEMMGRADE_OURS type gemmgrade_load(const volatile space type *p) { \\\n"
    "    return as_##type(atom_or((volatile space word *)p, (word)0)); } \\\n"
    "GEMMGRADE_OURS type gemmgrade_exchange(volatile space type *p, type v) { \\\n"
    "    return as_##type(atom_xchg((volatile space word *)p, as_##word(v))); } \\\n"
    "GEMMGRADE_OURS bool gemmgrade_compare(volatile space type *p, type *old, type v) { \\\n"
    "    word w = as_##word(*old), seen = atom_cmpxchg((volatile space word *)p, w, as_##word(v)); "
    "\\\n"
    "    *old = as_##type(seen); return seen == w; }\n"
    "#define GEMMGRADE_PLAIN(space, type, word) \\\n"
    "GEMMGRADE_OURS type gemmgrade_load(const volatile space type *p) { return *p; }\n"
    "GEMMGRADE_EACH_TYPE(GEMMGRADE_ATOMICS, __global)\n"
    "GEMMGRADE_EACH_TYPE(GEMMGRADE_ATOMICS, __local)\n"
    "GEMMGRADE_EACH_TYPE(GEMMGRADE_PLAIN, __private)\n"
    "GEMMGRADE_EACH_TYPE(GEMMGRADE_PLAIN, __constant)\n";

static const char atomic_types[] =
    "typedef int atomic_int, atomic_flag; typedef uint atomic_uint; typedef float atomic_float;\n"
    "typedef long atomic_long, atomic_intptr_t, atomic_ptrdiff_t; typedef double atomic_double;\n"
    "typedef ulong atomic_ulong, atomic_uintptr_t, atomic_size_t;\n"
    "#define atomic_init(p, v) (*(p) = (v))\n"
    "#define atomic_work_item_fence(flags, order, scope) mem_fence(flags)\n";

/* Each has a second name, ending in _explicit, whose further arguments Oclgrind has no use for. */
static const struct {
    const char *name, *parameters, *body;
} atomic_calls[] = {
    {"load", "p", "gemmgrade_load(p)"},
    {"store", "p, v", "(void)gemmgrade_exchange(p, v)"},
    {"exchange", "p, v", "gemmgrade_exchange(p, v)"},
    {"compare_exchange_strong", "p, old, v", "gemmgrade_compare(p, old, v)"},
    {"compare_exchange_weak", "p, old, v", "gemmgrade_compare(p, old, v)"},
    {"flag_test_and_set", "p", "(gemmgrade_exchange(p, 1) != 0)"},
    {"flag_clear", "p", "(void)gemmgrade_exchange(p, 0)"},
    {"fetch_add", "p, v", "atom_add(p, v)"},
    {"fetch_sub", "p, v", "atom_sub(p, v)"},
    {"fetch_or", "p, v", "atom_or(p, v)"},
    {"fetch_xor", "p, v", "atom_xor(p, v)"},
    {"fetch_and", "p, v", "atom_and(p, v)"},
    {"fetch_min", "p, v", "atom_min(p, v)"},
    {"fetch_max", "p, v", "atom_max(p, v)"},
};

/* A function may not declare __local memory, so the work-items exchange their values through a
 * constant table, which Oclgrind lets us write. Each group that can be running has a part of its
 * own. The accesses are atomic and the barriers have no fence, so they neither race nor hide a
 * race. */
static const char collectives[] =
    "__constant ulong gemmgrade_table[65536] = {0};\n"
    "#define GEMMGRADE_LINEAR(id, size) (id(0) + size(0) * (id(1) + size(1) * id(2)))\n"
    "#define GEMMGRADE_ITEMS (get_local_size(0) * get_local_size(1) * get_local_size(2))\n"
    "#define GEMMGRADE_ITEM GEMMGRADE_LINEAR(get_local_id, get_local_size)\n"
    "GEMMGRADE_OURS volatile __global ulong *gemmgrade_part(void) {\n"
    "    size_t group = GEMMGRADE_LINEAR(get_group_id, get_num_groups);\n"
    "    size_t part = group ? 1 + group % (65536 / GEMMGRADE_ITEMS - 1) : 0;\n"
    "    return (volatile __global ulong *)(size_t)gemmgrade_table + part * GEMMGRADE_ITEMS; }\n"
    "#define GEMMGRADE_FOLD(type, word, from, to, start, step) { type all = start; \\\n"
    "    atom_xchg(gemmgrade_part() + GEMMGRADE_ITEM, (ulong)as_##word(x)); barrier(0); \\\n"
    "    for (size_t i = from; i < to; i++) { \\\n"
    "        type one = as_##type((word)atom_or(gemmgrade_part() + i, 0UL)); all = step; } \\\n"
    "    barrier(0); return all; }\n"
    "#define GEMMGRADE_FOLDS(type, word, name, start, step) \\\n"
    "GEMMGRADE_OURS type work_group_reduce_##name(type x) \\\n"
    "    GEMMGRADE_FOLD(type, word, 0, GEMMGRADE_ITEMS, start, step) \\\n"
    "GEMMGRADE_OURS type work_group_scan_inclusive_##name(type x) \\\n"
    "    GEMMGRADE_FOLD(type, word, 0, GEMMGRADE_ITEM + 1, start, step) \\\n"
    "GEMMGRADE_OURS type work_group_scan_exclusive_##name(type x) \\\n"
    "    GEMMGRADE_FOLD(type, word, 0, GEMMGRADE_ITEM, start, step)\n"
    "#define GEMMGRADE_GROUP(type, word, least, most) \\\n"
    "GEMMGRADE_FOLDS(type, word, add, 0, all + one) \\\n"
    "GEMMGRADE_FOLDS(type, word, min, most, min(all, one)) \\\n"
    "GEMMGRADE_FOLDS(type, word, max, least, max(all, one)) \\\n"
    "GEMMGRADE_OURS type work_group_broadcast(type x, size_t a) \\\n"
    "    GEMMGRADE_FOLD(type, word, a, a + 1, 0, one) \\\n"
    "GEMMGRADE_OURS type work_group_broadcast(type x, size_t a, size_t b) { \\\n"
    "    return work_group_broadcast(x, a + get_local_size(0) * b); } \\\n"
    "GEMMGRADE_OURS type work_group_broadcast(type x, size_t a, size_t b, size_t c) { \\\n"
    "    return work_group_broadcast(x, a, b + get_local_size(1) * c); }\n"
    "GEMMGRADE_GROUP(int, uint, INT_MIN, INT_MAX) GEMMGRADE_GROUP(uint, uint, 0, UINT_MAX)\n"
    "GEMMGRADE_GROUP(long, ulong, LONG_MIN, LONG_MAX) GEMMGRADE_GROUP(ulong, ulong, 0, ULONG_MAX)\n"
    "GEMMGRADE_GROUP(float, uint, -INFINITY, INFINITY)\n"
    "GEMMGRADE_GROUP(double, ulong, -INFINITY, INFINITY)\n"
    "#define work_group_all(x) work_group_reduce_min((int)((x) != 0))\n"
    "#define work_group_any(x) work_group_reduce_max((int)((x) != 0))\n";

/* Clang's own, which become instructions that Oclgrind cannot run. */
static const char clang_builtins[] =
    "#define __builtin_prefetch(...) ((void)0)\n"
    "#define __builtin_assume(x) ((void)0)\n"
    "#define __builtin_fmaf(a, b, c) fma((float)(a), (float)(b), (float)(c))\n"
    "#define __builtin_fma(a, b, c) fma((double)(a), (double)(b), (double)(c))\n"
    "#define __builtin_fabsf(x) fabs((float)(x))\n"
    "#define __builtin_clz(x) (int)clz((uint)(x))\n"
    "#define __builtin_ctz(x) (int)popcount(~(uint)(x) & ((uint)(x) - 1))\n"
    "#define __builtin_popcount(x) (int)popcount((uint)(x))\n";

#define ATOMIC_NAMES                                                                              \
    "atomic_int atomic_uint atomic_long atomic_ulong atomic_float atomic_double atomic_intptr_t " \
    "atomic_uintptr_t atomic_size_t atomic_ptrdiff_t atomic_flag atomic_work_item_fence"

/* A text is written if the code has one of its names; a name that ends in _ is a prefix. */
static const struct {
    const char *names, *text;
} groups[] = {
    {"memory_scope memory_order memory_scope_ memory_order_", scopes},
    {"get_local_linear_id", local_id},
    {"get_global_linear_id", global_id},
    {"get_enqueued_local_size", enqueued_size},
    {"work_group_barrier", group_barrier},
    {"ctz", trailing_zeros},
    {"atomic_cmpxchg atom_cmpxchg " ATOMIC_NAMES, atomic_functions},
    {ATOMIC_NAMES, atomic_types},
    {"work_group_reduce_ work_group_scan_ work_group_broadcast work_group_all work_group_any",
     collectives},
    {"__builtin_", clang_builtins},
};

static bool name_matches(const struct token *token, const char *names)
{
    for (size_t length; (length = strcspn(names, " ")); names += length + (names[length] == ' '))
        if (strncmp(token->text, names, length) == 0 &&
            (names[length - 1] == '_' || length == (size_t)token->length))
            return true;
    return false;
}

/* A student may have written the function themselves, for a device that lacks it. */
static bool code_needs(const struct code *code, const char *names)
{
    struct function function;
    for (struct span rest = span_of(&code->tokens); function_take(&rest, &function);)
        if (name_matches(function.name, names))
            return false;
    for (size_t i = 0; i < code->tokens.count; i++)
        if (name_matches(&code->tokens.items[i], names))
            return true;
    /* The simulator may take a branch that is dead in our reading. */
    for (size_t i = 0; i < code->written.count; i++)
        if (name_matches(&code->written.items[i], names))
            return true;
    return false;
}

void builtins_write(const struct code *code, struct buffer *out)
{
    buffer_add(out, common);
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (code_needs(code, groups[i].names))
            buffer_add(out, groups[i].text);
    size_t call_count = code_needs(code, ATOMIC_NAMES) ? COUNT_OF(atomic_calls) : 0;
    for (size_t i = 0; i < call_count; i++) {
        const char *name = atomic_calls[i].name, *parameters = atomic_calls[i].parameters;
        buffer_printf(out, "#define atomic_%s(%s) %s\n", name, parameters, atomic_calls[i].body);
        buffer_printf(out, "#define atomic_%s_explicit(%s, ...) %s\n", name, parameters,
                      atomic_calls[i].body);
    }
}

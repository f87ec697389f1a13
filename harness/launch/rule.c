#include "harness/launch/rule.h"

#include <string.h>

static size_t parts_of(size_t size, int part)
{
    return part ? (size + (size_t)part - 1) / (size_t)part : 1;
}

void launch_rule_apply(const struct launch_rule *rule, struct shape shape, struct plan *plan)
{
    struct geometry *geometry = &plan->geometry;
    size_t m = (size_t)shape.m, n = (size_t)shape.n;
    if (plan->has_local && plan->has_global)
        return;
    geometry->dimensions = MAX_OF(geometry->dimensions, rule->dimensions);
    for (int i = 0; i < 3; i++) {
        const struct extent *extent = &rule->extents[i];
        size_t local = i < rule->dimensions ? (size_t)rule->local[i] : 1;
        if (!plan->has_local)
            geometry->local[i] = local;
        if (!plan->has_global)
            geometry->global[i] = local * parts_of(m, extent->rows) * parts_of(n, extent->columns) *
                                  parts_of(m * n, extent->cells);
    }
    geometry_round_up(geometry);
}

/* Adds `separator` unless the text is empty. */
static void text_join(char *text, size_t size, const char *separator, const char *part)
{
    size_t used = strlen(text);
    text_format(text + used, size - used, "%s%s", used ? separator : "", part);
}

static void factor_spell(const char *size, int part, char *text, size_t room)
{
    char factor[48];
    text_format(factor, sizeof factor, "CEIL_DIV(%s, %d)", size, part);
    if (part > 0)
        text_join(text, room, " * ", part == 1 ? size : factor);
}

static void extent_spell(struct extent extent, int local, char *text, size_t size)
{
    /* Rounding up to whole groups comes free, so a lone factor can be per work-item. */
    int part = extent.rows + extent.columns + extent.cells;
    int share = part > 0 && part % local == 0 && !(extent.rows && extent.columns) ? local : 1;
    char multiplier[16];
    text_format(multiplier, sizeof multiplier, "%d", local);
    factor_spell("M", extent.rows / share, text, size);
    factor_spell("N", extent.columns / share, text, size);
    factor_spell("M * N", extent.cells / share, text, size);
    if (share != local || part == 0)
        text_join(text, size, " * ", multiplier);
}

void launch_rule_spell(const struct launch_rule *rule, struct launch_record *record)
{
    record->local[0] = record->global[0] = '\0';
    for (int i = 0; i < rule->dimensions; i++) {
        char local[16], global[96] = "";
        text_format(local, sizeof local, "%d", rule->local[i]);
        extent_spell(rule->extents[i], rule->local[i], global, sizeof global);
        text_join(record->local, sizeof record->local, ", ", local);
        text_join(record->global, sizeof record->global, ", ", global);
    }
}

#include "harness/plan/rule.h"

static size_t parts_of(int size, int part)
{
    return part ? (size_t)((size + part - 1) / part) : 1;
}

void launch_rule_apply(const struct launch_rule *rule, struct shape shape,
                       struct declaration *declaration)
{
    struct geometry *geometry = &declaration->geometry;
    if (declaration->has_local && declaration->has_global)
        return;
    geometry->dimensions = MAX_OF(geometry->dimensions, rule->dimensions);
    for (int i = 0; i < 3; i++) {
        const struct extent *extent = &rule->extents[i];
        if (!declaration->has_local)
            geometry->local[i] = (size_t)MAX_OF(rule->local[i], 1);
        if (!declaration->has_global)
            geometry->global[i] = parts_of(shape.m, extent->rows) *
                                  parts_of(shape.n, extent->columns) *
                                  (size_t)MAX_OF(extent->items, 1);
    }
    geometry_round_up(geometry);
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
    /* Rounding up to whole groups comes free, so a lone factor can be given per work-item. */
    int part = extent.rows + extent.columns;
    if (extent.items == local && !extent.rows != !extent.columns && part % local == 0)
        extent = (struct extent){extent.rows / local, extent.columns / local, 1};
    char items[16];
    text_format(items, sizeof items, "%d", MAX_OF(extent.items, 1));
    factor_spell("M", extent.rows, text, size);
    factor_spell("N", extent.columns, text, size);
    if (extent.items > 1 || part == 0)
        text_join(text, size, " * ", items);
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

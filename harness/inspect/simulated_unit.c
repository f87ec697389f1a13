#include "harness/inspect/simulated_unit.h"

#include "harness/inspect/builtins.h"
#include "harness/inspect/rewrite.h"
#include "harness/plan/plan.h"

/* Oclgrind gives a launch only the __local arrays of kernels whose names begin with the launched
 * one's. So a kernel that another calls is renamed after its caller. */
static void callees_rename(const struct code *code, struct buffer *out)
{
    struct function callee, caller;
    for (struct span rest = span_of(&code->tokens); function_take(&rest, &callee);) {
        if (!callee.is_kernel || !span_find(callee.body, "__local local"))
            continue;
        struct spelling name = token_spelled(callee.name);
        for (struct span others = span_of(&code->tokens); function_take(&others, &caller);)
            if (caller.is_kernel && call_find(caller.body, callee.name))
                buffer_printf(out, "#undef %s\n#define %s %s" CALLEE_MARK "%s\n", name.text,
                              name.text, token_spelled(caller.name).text, name.text);
    }
}

bool simulated_unit_assemble(const struct source *source, struct shape shape,
                             enum unit_purpose purpose, struct unit_frame frame, struct unit *unit,
                             struct error *error)
{
    *unit = (struct unit){0};
    struct code *code = code_read(source, shape, error);
    if (!code)
        return false;
    struct buffer prelude = buffer_with_cap(UNIT_LARGEST);
    builtins_write(code, &prelude);
    callees_rename(code, &prelude);
    if (!code_assembly(code))
        buffer_add(&prelude, buffer_text(&source->device_macros));
    frame.prelude = buffer_text(&prelude);
    bool ok = buffer_check(&prelude, error) &&
              unit_assemble(source, shape, purpose, frame, unit, error) &&
              unit_rewrite(unit, code, error);
    buffer_free(&prelude);
    code_free(code);
    return ok;
}

#include "tests/support/sources.h"

#include "harness/plan/declaration.h"

/* Hands the buffer's memory to the test. */
static void buffer_keep(struct buffer *buffer)
{
    test_keep(buffer->data);
}

const struct source *test_source_at(const char *path)
{
    struct source *source = test_keep(g_new(struct source, 1));
    struct error error;
    assert_ok(source_load(path, source, &error), error);
    for (size_t i = 0; i < source->file_count; i++)
        buffer_keep(&source->files[i].text);
    return source;
}

const struct source *test_source(const char *text)
{
    return test_source_at(scratch_write("kernel.cl", text));
}

const struct unit *test_unit(const struct source *source, struct shape shape)
{
    struct unit *unit = test_keep(g_new(struct unit, 1));
    struct error error;
    assert_ok(unit_assemble(source, shape, UNIT_FOR_DEVICE, plan_frame, unit, &error), error);
    buffer_keep(&unit->text);
    return unit;
}

int test_unit_line(const struct unit *unit, const char *part)
{
    const char *text = buffer_text(&unit->text);
    assert_contains(text, part);
    return text_line_at(text, (size_t)(strstr(text, part) - text));
}

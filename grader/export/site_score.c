#include "grader/export/site_score.h"

#include "grader/base/text_table.h"
#include "grader/export/form.h"

#include <math.h>

#define SCALE_FORMAT "gemmgrade-scale"
#define SCALE_FILE "scale.json"

static const struct field scale_fields[] = {
    {"site", FIELD_CHOICE, MEMBER(struct site_scale, site), .choices = site_names},
    {"maximum", FIELD_NUMBER, MEMBER(struct site_scale, maximum)},
    {"unscaled", FIELD_BOOL, MEMBER(struct site_scale, unscaled)},
    {0},
};

double site_score(const struct site_scale *scale, const struct grade *grade)
{
    bool scales = !scale->unscaled && scale->maximum > 0 && grade->maximum > 0;
    return round((scales ? grade->score / grade->maximum * scale->maximum : grade->score) * 100) /
           100;
}

void site_score_write(const struct site_scale *scale, const struct grade *grade, struct buffer *out)
{
    if (scale->maximum > 0 && scale->maximum != grade->maximum && !isnan(grade->score) &&
        !grade->review[REVIEW_UNMARKED])
        buffer_printf(out, "            %s shows this as %s of %s\n", site_titles[scale->site],
                      points_shown(site_score(scale, grade)).text,
                      points_shown(scale->maximum).text);
}

bool site_scale_save(const struct store *store, const struct site_scale *scale, struct error *error)
{
    struct store_state state;
    bool ok = store_state_open(store, SCALE_FILE, &state, error) &&
              fields_save(state.path.text, SCALE_FORMAT, scale_fields, scale, error);
    store_state_close(&state);
    return ok;
}

/* A sheet that does not say which column is this assignment's gives no scale. */
static void sheet_scale_read(const struct gradebook *book, struct site_scale *scale)
{
    static const enum site sites[] = {SITE_CANVAS, SITE_BLACKBOARD, SITE_MOODLE};
    struct store_path copy = store_copy_path(&book->store, COPY_SHEET);
    for (size_t i = 0; i < COUNT_OF(sites) && path_is_file(copy.text) && isnan(scale->maximum);
         i++) {
        struct form_request request = {
            .file = {.path = copy.text, .encoding = book->store.encoding},
            .site = sites[i],
            .name = book->assignment.name,
            .title = book->assignment.title};
        struct form form;
        struct error unfit;
        scale->site = sites[i];
        if (!form_load(&request, &form, &unfit) || form.first_row >= table_height(&form.table) ||
            !form_maximum(&form, form.first_row, &scale->maximum, &unfit))
            scale->maximum = NAN;
        table_free(&form.table);
    }
}

bool site_scale_load(const struct gradebook *book, struct site_scale *scale, struct error *error)
{
    *scale = (struct site_scale){.maximum = NAN};
    struct store_path path = store_state_path(&book->store, SCALE_FILE);
    if (path_is_file(path.text))
        return fields_load(path.text, SCALE_FORMAT, scale_fields, scale, error);
    sheet_scale_read(book, scale);
    return true;
}

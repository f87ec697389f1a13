#include "grader/score/warnings.h"

#include "grader/base/notes.h"

/* No kernel is this many times as fast as a sound baseline. */
#define SHARE_BEYOND_BELIEF 3

static void speeds_check(const struct gradebook *book)
{
    const struct assignment *assignment = &book->assignment;
    if (book->device.name[0] && book->timed_count == 0 &&
        assignment_is_timed(assignment, assignment_device_type(assignment)))
        note_add(book->warnings,
                 "no timed case runs on %s, so speed is left out of the scores, which are "
                 "out of %g",
                 book->device.name, book->maximum);
    for (size_t i = 0; book->baseline && i < book->timed_count; i++) {
        struct thresholds at = speed_thresholds(
            &assignment->speed, baseline_gflops_at(book->baseline, book->timed[i]->shape));
        if (at.zero >= at.full)
            note_add(book->warnings,
                     "the case %s earns nothing up to %.4g GFLOP/s but everything from %.4g. "
                     "Give both of speed's thresholds in GFLOP/s",
                     book->timed[i]->name, at.zero, at.full);
    }
    const struct grade *best = &book->grades[0];
    if (book->baseline_stated && best->baseline_share > SHARE_BEYOND_BELIEF &&
        speed_needs_baseline(&assignment->speed) && assignment->speed.full_at <= 1)
        note_add(book->warnings,
                 "%s runs at %.0f%% of the assignment's baseline, which is likely too low. "
                 "Calibrate again: gemm-grader calibrate --assignment %s",
                 best->id, 100 * best->baseline_share,
                 store_copy_path(&book->store, COPY_ASSIGNMENT).text);
}

static bool queue_leaves_cases_out(const struct gradebook *book)
{
    const struct assignment *assignment = &book->assignment;
    for (size_t i = 0; assignment->submit.hands_in && i < assignment->case_count; i++)
        if (assignment_hides(assignment, book->device.type, assignment->cases[i].name))
            return true;
    return false;
}

static void grades_check(const struct gradebook *book, bool setup_changed)
{
    size_t unmeasured = 0, unmarked = 0, waiting = 0, awaiting_gpu = 0;
    for (size_t i = 0; i < book->count; i++) {
        const struct grade *grade = &book->grades[i];
        unmeasured += grade->review[REVIEW_UNMEASURED];
        unmarked += grade->review[REVIEW_UNMARKED];
        if (grade->score > grade->maximum + 0.005)
            note_add(book->warnings,
                     "the override gives %s %g, which is more than the maximum of %g", grade->id,
                     grade->score, grade->maximum);
    }
    for (guint i = 0; i < book->measurements->len; i++) {
        const struct measurement *measurement = book->measurements->pdata[i];
        bool waits = measurement->is_needed && measurement->review[REVIEW_UNMEASURED];
        *(measurement->awaits_gpu ? &awaiting_gpu : &waiting) += waits;
    }
    if (awaiting_gpu > 0)
        note_add(book->warnings,
                 "submissions that have no score, since " AWAITS_GPU ": %zu. Grade with "
                 "--device gpu, or give the CPU only untimed cases",
                 awaiting_gpu);
    if (unmarked > 0)
        note_add(book->warnings,
                 "students whose scores are not whole, since a part has no mark yet: %zu. "
                 "Give marks in the overrides, in a column under the part's name",
                 unmarked);
    if (unmeasured > 0 && queue_leaves_cases_out(book))
        note_add(book->warnings, "the queue measures only the public cases, so its attempts have "
                                 "no score here until the hidden ones are measured");
    else if (unmeasured > 0 && book->measured == TIME_NONE && setup_changed)
        note_add(book->warnings, "the cases, the limits or the device have changed, so the earlier "
                                 "results do not count until what changed is measured");
    if (waiting > 0)
        note_add(book->warnings, "%s: %zu. Run: gemm-grader grade --out %s",
                 unmeasured ? "submissions that have no score until they are measured"
                            : "earlier attempts that may change a rank once they are measured",
                 unmeasured ? unmeasured : waiting, book->store.folder);
}

void gradebook_add_warnings(const struct gradebook *book, bool setup_changed)
{
    speeds_check(book);
    grades_check(book, setup_changed);
}

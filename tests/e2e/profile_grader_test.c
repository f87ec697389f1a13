/* What the grader does for the profile, with the scripted harness. */
#include "harness/model/standing.h"
#include "tests/support/scripted.h"

START_TEST(calibrating_on_the_courses_gpu_fits_its_model)
{
    static struct assignment assignment;
    static struct result result;
    const char *path =
        scratch_write("a.json", class_assignment(", \"course_gpu\": {\"name\": \"Test GPU\"}"));
    doctor_says(DEVICE("Test GPU", "gpu", 0), "true", "true");
    class_result(&(struct classmate_result){"", 100}, &result);
    result.device = (struct device){"Test GPU", DEVICE_GPU, "1"};
    profile_init(&result.profile, gpu_model_default());
    result.profile.shapes[result.profile.shape_count++] =
        (struct profile_shape){{128, 128, 256}, 1, {64, 256, 0, 32, .fmas = 256}};
    run_gives_result("reference", 1, &result);

    succeeded(grader("calibrate", "--assignment", path));
    assert_contains(test_read(scratch_path("bin/calls")), "--profile");
    struct error error;
    assert_ok(assignment_load(path, &assignment, &error), error);
    ck_assert(course_gpu_model(&assignment)->fitted);
    ck_assert_str_eq(course_gpu_model(&assignment)->name, "Test GPU");
}
END_TEST

START_TEST(grading_on_a_cpu_tells_the_harness_of_the_gpus_shapes)
{
    const char *path = scratch_write(
        "a.json", "{\"cases\": [{\"name\": \"aligned\", \"group\": \"correctness\", \"points\": 1,"
                  " \"shape\": \"128x128x128\"}, {\"group\": \"timed\", \"points\": 1,"
                  " \"shape\": \"128x128x256\", \"device\": \"cpu\", \"name\": \"timed\"},"
                  " {\"group\": \"timed\", \"points\": 1, \"shape\": \"999x999x999\","
                  " \"device\": \"gpu\"}]}");
    const char *seen = scratch_path("seen.json");
    run_does("a", 1, test_format("cp \"${json%%/*}/assignment.json\" '%s'; exit 3", seen));
    grader("grade", scratch_path("class"), "--assignment", path, "--out", scratch_path("run"),
           "--device", "cpu");
    assert_contains(test_read(seen), "999x999x999");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_checked_fixture(tests, machine_make, NULL);
    tcase_add_test(tests, calibrating_on_the_courses_gpu_fits_its_model);
    tcase_add_test(tests, grading_on_a_cpu_tells_the_harness_of_the_gpus_shapes);
}

#include "grader/base/builtin.h"
#include "grader/similar/corpus.h"
#include "grader/similar/listing.h"
#include "tests/support/classmates.h"
#include "tests/support/support.h"

static struct error error;
static GPtrArray *documents;

static const struct code_document *add(const char *id, enum origin origin, const char *text)
{
    if (!documents)
        documents = documents_new();
    const char *path = scratch_write(test_format("%s/kernel.cl", id), text);
    assert_ok(documents_add(documents, id, origin, path, &error), error);
    return documents->pdata[documents->len - 1];
}

static const char *classmate(int seed)
{
    return test_keep(classmate_kernel((uint64_t)seed));
}

static void classmates_add(int first_seed, int count)
{
    for (int i = 0; i < count; i++)
        add(test_format("s%02d", i), ORIGIN_CLASS, classmate(first_seed + i));
}

static const char *rung(const char *name)
{
    return builtin_find(test_format("reference/ladder/%s/kernel.cl", name))->data;
}

enum form {
    AS_JSON,
    AS_CODE
};

static const char *listed(enum form form, size_t most)
{
    struct phrase_index index;
    phrase_index_build(&index, documents);
    g_autoptr(GArray) pairs = pairs_find(&index, most);
    const struct pair_listing listing = {&index, pairs, true};
    struct buffer out = buffer_with_cap(LISTING_LARGEST);
    cJSON *json = listing_to_json(&listing);
    if (form == AS_JSON)
        assert_ok(json_print(json, &out, &error), error);
    else
        listing_write(&listing, &out);
    const char *text = test_format("%s", buffer_text(&out));
    cJSON_Delete(json);
    buffer_free(&out);
    phrase_index_free(&index);
    return text;
}

static const cJSON *pairs_listed(size_t most)
{
    return json_at(test_json(listed(AS_JSON, most)), "pairs");
}

static void assert_same_phrases(const struct code_document *a, const struct code_document *b)
{
    ck_assert_uint_gt(a->word_count, PHRASE_WORDS);
    ck_assert_uint_eq(a->word_count, b->word_count);
    ck_assert_mem_eq(a->phrases, b->phrases, a->word_count * sizeof *a->phrases);
}

START_TEST(names_comments_layout_and_dead_blocks_change_no_phrase)
{
    const char *const rungs[] = {"03-shared-strip", "06-fast-and-edge", "08-register-block"};
    const char *kernel = _i < 3 ? rung(rungs[_i]) : classmate(_i);
    const char *copy = test_keep(kernel_disguised(kernel, DISGUISE_SURFACE, (uint64_t)_i));
    assert_lacks(copy, "sum[");
    assert_same_phrases(add("a", ORIGIN_CLASS, kernel), add("b", ORIGIN_CLASS, copy));
}
END_TEST

START_TEST(other_data_flow_is_another_phrase)
{
    const struct code_document *a = add("a", ORIGIN_CLASS, "x[i] = x[i] + y[j] * z;");
    const struct code_document *b = add("b", ORIGIN_CLASS, "x[i] = w[k] + y[j] * z;");
    ck_assert(a->phrases[0] != b->phrases[0]);
}
END_TEST

START_TEST(copies_of_three_kernels_among_forty_come_first)
{
    int first_seed = 1000 * _i;
    classmates_add(first_seed, 40);
    for (int i = 0; i < 3; i++)
        add(test_format("copy-of-s%02d", 13 * i), ORIGIN_CLASS,
            test_keep(kernel_disguised(classmate(first_seed + 13 * i), DISGUISE_EDITED, 7 + i)));
    assert_ok(corpus_add_built_in(documents, &error), error);
    const cJSON *pairs = pairs_listed(3);
    for (int i = 0; i < 3; i++) {
        const cJSON *pair = json_at(pairs, test_format("%d", i));
        ck_assert_str_eq(json_text_at(pair, "b.id"),
                         test_format("copy-of-%s", json_text_at(pair, "a.id")));
    }
}
END_TEST

static const char *const hiding_places[] = {
    "%s",
    "#ifdef __NV_CL_C_VERSION\n%s\n#endif\n",
    "#define SGEMM_PER_SHAPE\n#if SGEMM_M %% 32\n%s\n#endif\n",
    "#define SGEMM_PER_SHAPE\n#if SGEMM_M %% 32 == 0 && defined(cl_khr_fp64)\n%s\n#endif\n",
};

START_TEST(a_copied_reference_kernel_is_found_in_any_branch_that_can_run)
{
    classmates_add(0, 10);
    const char *copy = test_keep(kernel_disguised(rung("06-fast-and-edge"), DISGUISE_EDITED, 1));
    add("copier", ORIGIN_CLASS, test_format(hiding_places[_i], copy));
    assert_ok(corpus_add_built_in(documents, &error), error);
    const cJSON *first = json_at(pairs_listed(1), "0");
    ck_assert_str_eq(json_text_at(first, "a.id"), "copier");
    ck_assert_str_eq(json_text_at(first, "b.id"), "ladder/06-fast-and-edge");
    ck_assert_str_eq(json_text_at(first, "b.origin"), "reference");
}
END_TEST

START_TEST(the_skeleton_is_discounted)
{
    add("a", ORIGIN_CLASS, classmate(1));
    add("b", ORIGIN_CLASS, classmate(1));
    ck_assert_int_eq(cJSON_GetArraySize(pairs_listed(9)), 1);
    add("skeleton", ORIGIN_SKELETON, classmate(1));
    ck_assert_int_eq(cJSON_GetArraySize(pairs_listed(9)), 0);
}
END_TEST

START_TEST(what_most_of_the_class_shares_is_discounted)
{
    for (int i = 0; i < 9; i++)
        add(test_format("lecture-%d", i), ORIGIN_CLASS, rung("04-local-tiles"));
    add("a", ORIGIN_CLASS, classmate(1));
    add("b", ORIGIN_CLASS, classmate(1));
    add("rung", ORIGIN_REFERENCE, rung("04-local-tiles"));
    const cJSON *pairs = pairs_listed(99);
    ck_assert_int_eq(cJSON_GetArraySize(pairs), 1);
    ck_assert_str_eq(json_text_at(pairs, "0.a.id"), "a");
    struct phrase_index index;
    phrase_index_build(&index, documents);
    ck_assert(phrase_index_is_common(&index, 11));
    ck_assert(!phrase_index_is_common(&index, 10));
    phrase_index_free(&index);
}
END_TEST

START_TEST(a_widely_copied_kernel_does_not_crowd_out_another_copy)
{
    classmates_add(0, 30);
    for (int i = 0; i < 12; i++)
        add(test_format("ring-%d", i), ORIGIN_CLASS, rung("08-register-block"));
    add("copier", ORIGIN_CLASS, test_keep(kernel_disguised(classmate(3), DISGUISE_EDITED, 1)));
    const char *text = listed(AS_CODE, 16);
    assert_contains(text, "s03 and copier");
    assert_contains(text, "and ring-11");
}
END_TEST

START_TEST(outsiders_are_not_compared_with_each_other)
{
    add("a", ORIGIN_CLASS, rung("02-coalesced"));
    add("old-1", ORIGIN_AGAINST, classmate(1));
    add("old-2", ORIGIN_AGAINST, classmate(1));
    ck_assert_int_eq(cJSON_GetArraySize(pairs_listed(9)), 0);
}
END_TEST

#define SHARED_LINES                                                      \
    "x[i + j * 3] = y[j] * z[i - k] - w[k * j] / u[i] + v[j - i] * k;\n"  \
    "while (x[k] < y[i * j] || z[j] == w[i + k]) u[k - j] -= v[i] * i;\n" \
    "STEP;\n"
#define STEP_MACRO "#define STEP do k = k % j ^ i & x[k]; while (k != j - i)\n"

START_TEST(matches_name_the_file_and_the_lines_where_macros_are_used)
{
    add("a", ORIGIN_CLASS, STEP_MACRO "\n\n" SHARED_LINES "\n#if 0\nq;\n#endif\n");
    scratch_write("b/parts/step.h", "/* \x1b[2J\n*/\r\n/* \x1b[2J \xff */" SHARED_LINES);
    add("b", ORIGIN_CLASS, STEP_MACRO "#include \"parts/step.h\"\n");
    const cJSON *matches = json_at(pairs_listed(1), "0.matches");
    ck_assert_int_eq(cJSON_GetArraySize(matches), 1);
    ck_assert_str_eq(json_text_at(matches, "0.b.file"), "parts/step.h");
    ck_assert_double_eq(json_number_at(matches, "0.a.first_line"), 4);
    ck_assert_double_eq(json_number_at(matches, "0.b.last_line"), 5);
    const char *text = listed(AS_CODE, 1);
    assert_contains(text, "kernel.cl:4-6 = parts/step.h:3-5");
    assert_contains(text, "5 while (x[k]");
    assert_lacks(text, "\x1b");
    ck_assert(g_utf8_validate(text, -1, NULL));
}
END_TEST

START_TEST(empty_unreadable_and_huge_files_stop_nothing)
{
    ck_assert_uint_eq(add("empty", ORIGIN_CLASS, "")->word_count, 0);
    assert_contains(add("rtf", ORIGIN_CLASS, "{\\rtf1 x}")->problem, "not plain text");
    GString *bomb = g_string_new("#define M0 x + y\n");
    for (int i = 1; i < 30; i++)
        g_string_append_printf(bomb, "#define M%d M%d * M%d\n", i, i - 1, i - 1);
    const char *text = test_format("%sM29", (char *)test_keep(g_string_free(bomb, false)));
    ck_assert_uint_eq(add("huge-1", ORIGIN_CLASS, text)->word_count, WORDS_MOST);
    add("huge-2", ORIGIN_CLASS, text);
    assert_contains(listed(AS_CODE, 9), "Compared 4 submissions");
}
END_TEST

void tests_add(TCase *tests)
{
    tcase_add_loop_test(tests, names_comments_layout_and_dead_blocks_change_no_phrase, 0, 9);
    tcase_add_test(tests, other_data_flow_is_another_phrase);
    tcase_add_loop_test(tests, copies_of_three_kernels_among_forty_come_first, 0, 5);
    tcase_add_loop_test(tests, a_copied_reference_kernel_is_found_in_any_branch_that_can_run, 0,
                        COUNT_OF(hiding_places));
    tcase_add_test(tests, the_skeleton_is_discounted);
    tcase_add_test(tests, what_most_of_the_class_shares_is_discounted);
    tcase_add_test(tests, a_widely_copied_kernel_does_not_crowd_out_another_copy);
    tcase_add_test(tests, outsiders_are_not_compared_with_each_other);
    tcase_add_test(tests, matches_name_the_file_and_the_lines_where_macros_are_used);
    tcase_add_test(tests, empty_unreadable_and_huge_files_stop_nothing);
}

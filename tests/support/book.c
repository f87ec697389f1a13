#include "tests/support/book.h"

struct gradebook *book;

void book_close(void)
{
    gradebook_free(book);
    book = NULL;
}

void book_reload(void)
{
    struct error error;
    gradebook_free(book);
    book = gradebook_load(scratch_path("run"), &error);
    assert_ok(book, error);
}

const struct grade *grade_for(const char *id)
{
    struct error error;
    const struct grade *grade = gradebook_require(book, id, &error);
    assert_ok(grade, error);
    return grade;
}

const char *warnings(void)
{
    const char *all = "";
    for (guint i = 0; i < book->warnings->len; i++)
        all = test_format("%s%s\n", all, (const char *)book->warnings->pdata[i]);
    return all;
}

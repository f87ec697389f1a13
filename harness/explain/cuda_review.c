#include "harness/explain/cuda_review.h"

#include "harness/explain/diagnose.h"
#include "harness/source/cuda_entry.h"
#include "harness/source/token.h"

#include <string.h>

/* Read by columns, a row-major matrix is its transpose, and Cᵀ = Bᵀ·Aᵀ. */
static void operands_swap(char *call)
{
    static const char names[] = "ABMN", swapped[] = "BANM";
    struct lexer lexer = {.next = call};
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        const char *name = token.length == 1 ? strchr(names, *token.text) : NULL;
        if (name)
            call[token.text - call] = swapped[name - names];
    }
}

bool cuda_outcome_review(const struct source *source, const char *kernel, struct result *result,
                         struct error *error)
{
    const struct finding *transposed = result_finding(result, FINDING_TRANSPOSED);
    char call[CUDA_CALL_SIZE], line[CUDA_CALL_SIZE + 32];
    (void)kernel;
    cuda_call_spell(source, call, sizeof call);
    if (!transposed || !finding_is_column_major(transposed) || !call[0])
        return true;
    operands_swap(call);
    text_format(line, sizeof line, "#define SGEMM_CALL %s", call);
    struct finding finding = {FINDING_COLUMN_MAJOR, .shape = transposed->shape, .detail = line};
    text_copy(finding.case_name, sizeof finding.case_name, transposed->case_name);
    finding_say(&finding, "A column-major program needs no rewriting: it gives the row-major "
                          "product if it is called with the operands swapped. Add this line:");
    return result_add_finding(result, &finding, error);
}

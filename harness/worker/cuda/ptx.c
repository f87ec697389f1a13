#include "harness/worker/cuda/ptx.h"

#include "harness/base/text.h"
#include "harness/source/token.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define ENTRY ".entry "

/* FNV-1a. */
uint64_t ptx_name_hash(const char *name, size_t length)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)name[i]) * 0x100000001b3;
    return hash;
}

static size_t number_of(const struct token *token, size_t skipped)
{
    return MIN_OF(strtoul(token->text + skipped, NULL, 10), 64 * KIB);
}

/* Reads `.param .u64 .ptr .align 4 name` or `.param .align 8 .b8 name[24]`, and what ends it. An
 * alignment after the type is that of what the pointer points to. */
static struct token parameter_read(struct lexer *lexer, struct ptx_kernel *kernel)
{
    size_t size = 0, alignment = 0;
    struct token token;
    while ((token = lexer_next(lexer)).kind != TOKEN_END && !token_among(&token, ", )")) {
        if (token_is(&token, "align") && size == 0) {
            token = lexer_next(lexer);
            alignment = number_of(&token, 0);
        } else if (token_is(&token, "[")) {
            token = lexer_next(lexer);
            size *= number_of(&token, 0);
        } else if (size == 0 && strchr("busf", token.text[0]) &&
                   isdigit((unsigned char)token.text[1])) {
            size = number_of(&token, 1) / 8;
            alignment = MAX_OF(alignment, size);
        }
    }
    if (size == 0)
        return token;
    size_t offset = (kernel->packed_bytes + alignment - 1) / alignment * alignment;
    kernel->packed_bytes = kernel->parameter_count < PTX_PARAMETERS_MOST ? offset + size : 64 * KIB;
    if (kernel->packed_bytes <= PACKED_BYTES_MOST) {
        kernel->parameters[kernel->parameter_count].offset = (uint8_t)offset;
        kernel->parameters[kernel->parameter_count++].size = (uint8_t)size;
    }
    return token;
}

void ptx_read(const char *text, struct ptx_kernels *kernels)
{
    kernels->count = 0;
    for (const char *next = text;
         kernels->count < PTX_KERNELS_MOST && (next = strstr(next, ENTRY));) {
        struct lexer lexer = {.next = next + strlen(ENTRY)};
        struct token name = lexer_next(&lexer), token = lexer_next(&lexer);
        struct ptx_kernel *kernel = &kernels->kernels[kernels->count++];
        size_t length = (size_t)name.length;
        *kernel = (struct ptx_kernel){ptx_name_hash(name.text, length), (size_t)(name.text - text),
                                      .name_length = length};
        while (token_among(&token, "( ,"))
            token = parameter_read(&lexer, kernel);
        next = lexer.next;
    }
}

const struct ptx_kernel *ptx_kernel_find(const struct ptx_kernels *kernels, const char *name)
{
    uint64_t hash = ptx_name_hash(name, strlen(name));
    for (size_t i = 0; i < kernels->count; i++)
        if (kernels->kernels[i].name_hash == hash)
            return &kernels->kernels[i];
    return NULL;
}

char *ptx_name_find(const char *text, uint64_t hash)
{
    struct lexer lexer = {.next = text};
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        if (ptx_name_hash(token.text, (size_t)token.length) == hash)
            return strndup(token.text, (size_t)token.length);
    return NULL;
}

/* A mangled name is "_Z", then each enclosing scope and the function as a length and a word. */
void ptx_name_shown(const char *name, char *out, size_t size)
{
    text_copy(out, size, name);
    if (!text_starts_with(name, "_Z"))
        return;
    bool is_nested = name[2] == 'N';
    for (const char *next = name + 2 + strspn(name + 2, "NL"); isdigit((unsigned char)*next);) {
        char *word;
        size_t stated = strtoul(next, &word, 10), length = strnlen(word, stated);
        text_format(out, size, "%.*s", (int)length, word);
        next = is_nested ? word + length + (word[length] == 'L') : "";
    }
}

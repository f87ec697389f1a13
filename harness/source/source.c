#include "harness/source/source.h"

#include "harness/base/file.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct loader {
    const struct language_list *accepted;
    const struct cuda_setup *cuda; /* or NULL */
    struct source *source;
    char folder[PATH_SIZE]; /* with every link resolved */
    size_t room;
    bool includes_by_macro;
};

const struct source_file *source_find(const struct source *source, const char *name)
{
    for (size_t i = 0; i < source->file_count; i++)
        if (strcmp(source->files[i].name, name) == 0)
            return &source->files[i];
    return NULL;
}

void source_locate(const struct source_file *file, int line, struct finding *finding)
{
    const char *text = buffer_text(&file->text);
    int reached = 1;
    for (const char *end; reached < line && (end = strchr(text, '\n')) && end[1]; reached++)
        text = end + 1;
    text += strspn(text, " \t");
    text_copy(finding->file, sizeof finding->file, file->name);
    finding->line = reached;
    text_format(finding->source, sizeof finding->source, "%.*s", (int)strcspn(text, "\n"), text);
}

/* In Shift-JIS, GBK and Big5 a character's second byte may be a backslash. At the end of a comment
 * it would swallow the next line of code. */
static void false_splices_remove(struct buffer *text)
{
    for (size_t i = 1; i < text->length; i++)
        if (text->data[i] == '\\' && (unsigned char)text->data[i - 1] >= 0x80 &&
            text->data[i + 1 + strspn(text->data + i + 1, " \t")] == '\n')
            text->data[i] = '?';
}

/* Code pasted from a web page has no-break and other wide spaces, which compilers refuse. */
static void odd_spaces_replace(struct buffer *text)
{
    static const char *const spaces[] = {"\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", "\xe2\x80\x8b",
                                         "\xe3\x80\x80"};
    for (char *next = text->data; *next; next++)
        for (size_t i = 0; (unsigned char)*next >= 0x80 && i < COUNT_OF(spaces); i++)
            if (strncmp(next, spaces[i], strlen(spaces[i])) == 0)
                memset(next, ' ', strlen(spaces[i]));
}

static bool text_tidy(struct buffer *text, struct error *error)
{
    /* Old Windows editors end a file with Ctrl-Z, and some programs with a NUL. */
    while (text->length > 0 && strchr("\x1a", text->data[text->length - 1]))
        text->data[--text->length] = '\0';
    if (strlen(buffer_text(text)) != text->length || text_starts_with(buffer_text(text), "{\\rtf"))
        return error_submission(error, "it is not plain text");
    if (text->length == 0 || text->data[text->length - 1] != '\n')
        buffer_add(text, "\n");
    if (!buffer_check(text, error))
        return false;
    if (text_valid_prefix(text->data, text->length) == text->length)
        odd_spaces_replace(text);
    else
        false_splices_remove(text);
    return true;
}

/* Reads the file at `path`, unless its text is `given`. */
static bool file_take(struct loader *loader, const char *path, const char *given, const char *name,
                      struct error *error)
{
    struct source *source = loader->source;
    if (source->file_count == SOURCE_FILES_MOST)
        return error_submission(error, "the kernel has more than %d files", SOURCE_FILES_MOST);
    struct source_file *file = &source->files[source->file_count++];
    text_copy(file->name, sizeof file->name, name);
    file->once = strcmp(name, LAUNCH_HEADER) == 0;
    file->text = buffer_with_cap(2 * SOURCE_LARGEST);
    struct buffer bytes = buffer_with_cap(loader->room);
    if (given)
        buffer_add(&bytes, given);
    bool ok = given || file_read(path, &bytes, error);
    if (bytes.truncated)
        ok = error_submission(error, "%s is too large: a kernel's files may take %zu KiB in all",
                              name, SOURCE_LARGEST / KIB);
    if (ok && !(text_decode(buffer_text(&bytes), bytes.length, &file->text, error) &&
                text_tidy(&file->text, error))) {
        ok = error_context(error, "%s", name);
        error->kind = error->kind == ERROR_INPUT ? ERROR_SUBMISSION : error->kind;
    }
    loader->room -= bytes.length;
    buffer_free(&bytes);
    return ok;
}

static bool file_load(struct loader *loader, const char *path, const char *name,
                      struct error *error)
{
    return file_take(loader, path, NULL, name, error);
}

/* Whether `name` is a file that lies in the folder even when links are followed. */
static bool own_file_find(const struct loader *loader, const char *name, char path[PATH_SIZE])
{
    char joined[PATH_SIZE];
    size_t length = strlen(loader->folder);
    return *name && text_format(joined, sizeof joined, "%s/%s", loader->folder, name) &&
           realpath(joined, path) && text_starts_with(path, loader->folder) &&
           (length == 1 || path[length] == '/') && path_is_file(path);
}

/* A header that is absent is no error yet: its #include may be in a dead branch. */
static bool header_load(struct loader *loader, const char *name, struct error *error)
{
    char path[PATH_SIZE];
    return source_find(loader->source, name) || !own_file_find(loader, name, path) ||
           file_load(loader, path, name, error);
}

static bool course_header_load(struct loader *loader, const char *name, struct error *error)
{
    const struct cuda_setup *cuda = loader->source->language == LANGUAGE_CUDA ? loader->cuda : NULL;
    for (size_t i = 0; cuda && *name && i < cuda->header_count; i++)
        if (strcmp(cuda->headers[i].name, name) == 0 && !source_find(loader->source, name))
            return file_take(loader, NULL, cuda->headers[i].text, name, error);
    return true;
}

static bool include_load(struct loader *loader, const struct directive *include,
                         struct error *error)
{
    return header_load(loader, include->names[0], error) &&
           (source_find(loader->source, include->names[0]) ||
            (header_load(loader, include->names[1], error) &&
             course_header_load(loader, include->names[1], error)));
}

static bool directives_follow(struct loader *loader, struct source_file *file, struct error *error)
{
    struct lexer lexer = {.next = buffer_text(&file->text)};
    for (struct directive directive; directive_next(&lexer, file->name, &directive);) {
        file->once |= directive.kind == DIRECTIVE_ONCE;
        loader->source->per_shape |= directive.kind == DIRECTIVE_PER_SHAPE;
        loader->includes_by_macro |= directive.operand != NULL;
        if (!include_load(loader, &directive, error))
            return false;
    }
    return true;
}

/* Which file an "#include MACRO" means may depend on the shape and the device. So this loads each
 * that it could mean: one that a string names, or a header beside the kernel. */
static bool candidates_load(struct loader *loader, struct error *error)
{
    bool ok = true;
    for (size_t i = 0; i < loader->source->file_count; i++) {
        const struct source_file *file = &loader->source->files[i];
        struct lexer lexer = {.next = buffer_text(&file->text)};
        for (struct token token; ok && (token = lexer_next(&lexer)).kind != TOKEN_END;) {
            struct directive include = {0};
            if (token.kind == TOKEN_STRING)
                include_names_fill(file->name, token.text, &include);
            ok = include_load(loader, &include, error);
        }
    }
    struct dirent **entries;
    int count = scandir(loader->folder, &entries, NULL, alphasort);
    if (count < 0)
        return error_errno(error, "%s", loader->folder);
    for (int i = 0; i < count; i++) {
        if (ok && fnmatch("*.h", entries[i]->d_name, FNM_PERIOD) == 0)
            ok = header_load(loader, entries[i]->d_name, error);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

/* NULL if the folder has none. */
static const struct language *newest_kernel_find(const struct loader *loader, char path[PATH_SIZE])
{
    const struct language *newest = NULL;
    time_t saved = 0;
    for (size_t i = 0; i < loader->accepted->count; i++) {
        const struct language *language = &languages[loader->accepted->ids[i]];
        char found[PATH_SIZE];
        struct stat status;
        if (own_file_find(loader, language->kernel_file, found) && stat(found, &status) == 0 &&
            (!newest || status.st_mtime > saved)) {
            newest = language;
            saved = status.st_mtime;
            text_copy(path, PATH_SIZE, found);
        }
    }
    return newest;
}

static bool kernel_load(struct loader *loader, const char *path, struct error *error)
{
    char found[PATH_SIZE];
    if (path_is_folder(path)) {
        if (!realpath(path, loader->folder))
            return error_errno(error, "%s", path);
        const struct language *language = newest_kernel_find(loader, found);
        if (!language)
            return error_submission(error, "there is no %s in %s",
                                    kernel_files_shown(loader->accepted).text, path);
        loader->source->language = language->id;
        return file_load(loader, found, language->kernel_file, error);
    }
    loader->source->language = language_choose(loader->accepted, path)->id;
    path_folder(found, path);
    if (access(path, F_OK) != 0 || !realpath(found, loader->folder))
        return error_errno(error, "%s", path);
    if (!path_is_file(path))
        return error_input(error, "%s is neither a file nor a folder", path);
    return file_load(loader, path, path_name(path), error);
}

bool source_load(const char *path, struct source *source, struct error *error)
{
    return source_load_for(NULL, path, source, error);
}

bool source_load_for(const struct assignment *assignment, const char *path, struct source *source,
                     struct error *error)
{
    *source = (struct source){0};
    struct loader loader = {&every_language, .source = source, .room = SOURCE_LARGEST};
    if (assignment) {
        loader.accepted = &assignment->languages;
        loader.cuda = &assignment->cuda;
        text_copy(source->cuda_call, sizeof source->cuda_call, assignment->cuda.call);
    }
    if (!kernel_load(&loader, path, error) || !header_load(&loader, LAUNCH_HEADER, error))
        return false;
    for (size_t i = 0; i < source->file_count; i++)
        if (!directives_follow(&loader, &source->files[i], error) ||
            (loader.includes_by_macro && i + 1 == source->file_count &&
             !candidates_load(&loader, error)))
            return false;
    return true;
}

void source_free(struct source *source)
{
    for (size_t i = 0; i < source->file_count; i++)
        buffer_free(&source->files[i].text);
    buffer_free(&source->device_macros);
    source->file_count = 0;
}

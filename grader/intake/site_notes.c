#include "grader/intake/site_notes.h"

#include "grader/base/pattern.h"

#include <string.h>
#include <yaml.h>

#define DETAILS_LARGEST (64 * KIB)
#define METADATA_NAME "submission_metadata.yml"
#define METADATA_LARGEST (256 * MIB)

/* Blackboard's note on an attempt begins "Name: Full Name (username)". */
static void details_read(struct attempt *attempt, const struct walk_entry *entry)
{
    static struct pattern first_line = {
        .text = "^[^:\\n]+: *(?<name>[^\\n]*?) *\\((?<id>[^()\\n]+)\\)\\s*(\\n|$)"};
    struct error ignored; /* the file names serve without it */
    struct buffer bytes = buffer_with_cap(DETAILS_LARGEST);
    (void)entry_read(entry, &bytes, &ignored);
    g_autofree char *text = g_utf8_make_valid(buffer_text(&bytes), -1);
    buffer_free(&bytes);
    g_autoptr(GMatchInfo) match = pattern_match(&first_line, text);
    if (!match)
        return;
    g_autofree char *name = match_group(match, "name");
    g_autofree char *id = match_group(match, "id");
    g_autofree char *within = g_strconcat("_", id, "_", NULL);
    attempt_text_set(&attempt->name, "%s", name);
    if (!strstr(path_name(entry->path), within))
        return;
    attempt_text_set(&attempt->id, "%s", id);
    attempt->other_ids[0] = '\0';
}

static const char *node_text(const yaml_node_t *node)
{
    return node && node->type == YAML_SCALAR_NODE ? (const char *)node->data.scalar.value : "";
}

/* Gradescope's keys are Ruby's symbols, which begin with a colon. NULL if there is no such key. */
static yaml_node_t *node_at(yaml_document_t *document, const yaml_node_t *map, const char *key)
{
    if (!map || map->type != YAML_MAPPING_NODE)
        return NULL;
    for (yaml_node_pair_t *pair = map->data.mapping.pairs.start; pair < map->data.mapping.pairs.top;
         pair++) {
        const char *text = node_text(yaml_document_get_node(document, pair->key));
        if (strcmp(text + (*text == ':'), key) == 0)
            return yaml_document_get_node(document, pair->value);
    }
    return NULL;
}

static void submitter_add(yaml_document_t *document, const yaml_node_t *person,
                          struct attempt *attempt)
{
    static const char *const keys[] = {"sid", "email", "name"};
    char texts[COUNT_OF(keys)][ATTEMPT_ID_LONGEST + 1];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *text = node_text(node_at(document, person, keys[i]));
        bool is_null = strcmp(text, "~") == 0 || strcmp(text, "null") == 0;
        text_copy(texts[i], sizeof texts[i], is_null ? "" : text);
        text_make_safe_line(g_strdelimit(texts[i], "\t", ' '));
    }
    g_autofree char *line = g_strjoin("\t", texts[0], texts[1], texts[2], NULL);
    if (*texts[0] || *texts[1])
        attempt_line_add(&attempt->submitters, line);
}

static void submission_read(yaml_document_t *document, const yaml_node_t *submission,
                            struct attempt *attempt)
{
    const yaml_node_t *people = node_at(document, submission, "submitters");
    if (people && people->type == YAML_SEQUENCE_NODE)
        for (yaml_node_item_t *item = people->data.sequence.items.start;
             item < people->data.sequence.items.top; item++)
            submitter_add(document, yaml_document_get_node(document, *item), attempt);
    /* It always has its own offset. */
    const char *created = node_text(node_at(document, submission, "created_at"));
    struct error error;
    if (*created && !date_parse(created, &(struct date_rules){.zone = ""}, &attempt->time, &error))
        attempt_note(attempt, "It has no usable time: %s.", error.message);
}

static bool metadata_parse(const struct inventory *inventory, const struct buffer *bytes,
                           struct error *error)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return error_memory(error);
    yaml_parser_set_input_string(&parser, (const unsigned char *)buffer_text(bytes), bytes->length);
    yaml_document_t document;
    bool ok = yaml_parser_load(&parser, &document) ||
              error_input(error, METADATA_NAME ", line %zu: %s; download it from Gradescope again",
                          parser.problem_mark.line + 1,
                          parser.problem ? parser.problem : "it cannot be read");
    yaml_parser_delete(&parser);
    if (!ok)
        return false;
    for (guint i = 0; i < inventory->found.attempts->len; i++) {
        struct attempt *attempt = inventory->found.attempts->pdata[i];
        g_autofree char *key = g_strconcat("submission_", attempt->id, NULL);
        if (!*attempt->submitters)
            submission_read(&document,
                            node_at(&document, yaml_document_get_root_node(&document), key),
                            attempt);
    }
    yaml_document_delete(&document);
    return true;
}

static bool metadata_read(const struct inventory *inventory, const struct walk_entry *entry,
                          struct error *error)
{
    struct buffer bytes = buffer_with_cap(METADATA_LARGEST);
    bool ok = entry_read(entry, &bytes, error) &&
              (!bytes.truncated || error_input(error, METADATA_NAME " is larger than %zu MiB",
                                               METADATA_LARGEST / MIB)) &&
              metadata_parse(inventory, &bytes, error);
    buffer_free(&bytes);
    return ok;
}

/* A file of that name within an attempt is a student's, and says nothing. */
bool placement_is_site_note(const struct inventory *inventory, const struct placement *placement)
{
    if (placement->kind != ENTRY_FILE)
        return false;
    if (placement->attempt)
        return inventory->site == SITE_BLACKBOARD && !*placement->inner;
    return inventory->site == SITE_GRADESCOPE &&
           strcmp(path_name(placement->path), METADATA_NAME) == 0;
}

bool site_note_read(const struct inventory *inventory, const struct placement *placement,
                    const struct walk_entry *entry, struct error *error)
{
    if (!placement->attempt)
        return metadata_read(inventory, entry, error);
    details_read(placement->attempt, entry);
    return true;
}

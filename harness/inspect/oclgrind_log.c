#include "harness/inspect/oclgrind_log.h"

#include "harness/inspect/evidence.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ENTRIES_READ_MOST 4000
#define ENTRY_SIZE 4096

/* An address is a buffer's number, counted from 1, above an offset of this many bits. */
#define OFFSET_BITS 48
#define PRIVATE_OFFSET_BITS 32

/* One message: a heading, then indented lines. */
struct log_entry {
    char text[ENTRY_SIZE];
    const struct unit *unit;
    const struct plan *plan;
    bool lacks_lines; /* for the second access of a race */
    bool is_excused;  /* the source does not have this fault */
};

struct address {
    bool global, local;
    uint64_t buffer;
    int64_t offset; /* in bytes; negative just before the buffer */
};

static const char *text_after(const char *text, const char *label)
{
    const char *found = strstr(text, label);
    return found ? found + strlen(label) : "";
}

static struct address address_read(const char *text)
{
    struct address address = {.global = strstr(text, "at global memory") ||
                                        strstr(text, "at constant memory"),
                              .local = strstr(text, "at local memory")};
    int bits = address.global || address.local ? OFFSET_BITS : PRIVATE_OFFSET_BITS;
    uint64_t half = (uint64_t)1 << (bits - 1);
    uint64_t shifted = strtoull(text_after(text, "memory address "), NULL, 16) + half;
    address.buffer = shifted >> bits;
    address.offset = (int64_t)(shifted & (2 * half - 1)) - (int64_t)half;
    return address;
}

/* NULL if the address is in none. */
static const struct plan_buffer *buffer_at(struct address address, const struct plan *plan)
{
    bool known = address.global && address.buffer >= 1 && address.buffer <= plan->buffer_count;
    return known ? &plan->buffers[address.buffer - 1] : NULL;
}

/* "C, which has 3×4 = 12 floats", or the like for scratch. */
static struct plan_words size_shown(const struct plan *plan, size_t buffer)
{
    struct plan_words words;
    char sides[48] = "";
    if (buffer < MATRIX_COUNT) {
        struct sides matrix = sides_of(plan->shape, (enum matrix)buffer);
        text_format(sides, sizeof sides, "%zu×%zu = ", matrix.rows, matrix.columns);
    }
    text_format(words.text, sizeof words.text, "%s, which has %s%zu floats",
                buffer_shown(plan, buffer).text, sides,
                plan->buffers[buffer].bytes / sizeof(float));
    return words;
}

static const char *space_shown(struct address address)
{
    if (address.global)
        return "A, B and C";
    return address.local ? "a __local array" : "a private array";
}

/* Places the finding at the first instruction in `text`, unless optimising lost its line. */
static void place_read(const struct log_entry *entry, const char *text, struct finding *finding)
{
    const char *number = text_after(text, "\tAt line ");
    const char *unknown = strstr(text, "\tDebugging information not available");
    long line = *number && unknown && unknown < number ? 0 : strtol(number, NULL, 10);
    if (line > 0 && line <= entry->unit->line_count)
        unit_locate(entry->unit, (int)line, finding);
}

/* The numbers in the first "Global(1,2,0)" or the like, as "(1,2,0)". */
static struct short_text ids_read(const char *text, const char *label)
{
    struct short_text ids;
    const char *start = text_after(text, label);
    text_format(ids.text, sizeof ids.text, "(%.*s)", (int)MIN_OF(strspn(start, "0123456789,"), 40),
                start);
    return ids;
}

/* Who made an access: one work-item, or a whole group in async_work_group_copy. */
static struct short_text actor_read(const char *text, bool opens_sentence)
{
    const char *item = strstr(text, "Global("), *group = strstr(text, "Group(");
    bool alone = item && (!group || item < group);
    struct short_text actor;
    text_format(actor.text, sizeof actor.text, "%cork-%s %s", opens_sentence ? 'W' : 'w',
                alone ? "item" : "group", ids_read(text, alone ? "Global(" : "Group(").text);
    return actor;
}

static void stray_describe(struct log_entry *entry, struct finding *finding)
{
    const char *verb = finding->kind == FINDING_STRAY_READ ? "reads" : "writes";
    struct address address = address_read(entry->text);
    const struct plan_buffer *buffer = buffer_at(address, entry->plan);
    struct short_text item = actor_read(entry->text, true);
    long bytes = strtol(text_after(entry->text, "of size "), NULL, 10);
    long long first = address.offset / (int64_t)sizeof(float);
    long long last = first + MAX_OF(MIN_OF(bytes, 1024) / (long)sizeof(float), 1) - 1;
    long long count = buffer ? (long long)(buffer->bytes / sizeof(float)) : 0;
    place_read(entry, entry->text, finding);
    if (buffer && (first < 0 || last >= count))
        finding_say(finding,
                    "%s %s %s[%lld], %lld %s of %s. Check "
                    "%sthe row and the column against the sizes before this access.",
                    item.text, verb, buffer->name, first < 0 ? first : last,
                    first < 0 ? -first : last - count + 1,
                    first < 0 ? "before the start" : "past the end",
                    size_shown(entry->plan, address.buffer - 1).text,
                    address.buffer > MATRIX_COUNT ? "its size, and " : "");
    else if (address.global)
        finding_say(finding, "%s %s outside %s. Check how the index is computed.", item.text, verb,
                    entry->plan->buffer_count > MATRIX_COUNT ? "every buffer" : "A, B and C");
    else
        finding_say(finding,
                    "%s %s outside %s, at float %lld counted from its start. Check the "
                    "array's size against the work-group's size and the loop's bounds.",
                    item.text, verb, space_shown(address), first < 0 ? first : last);
}

static void misalignment_describe(struct log_entry *entry, struct finding *finding)
{
    place_read(entry, entry->text, finding);
    finding_say(finding,
                "%s %s a vector at an address that is not a multiple of the vector's "
                "size, which a GPU refuses. Use vload4 and vstore4 or their like, which take any "
                "float's address.",
                actor_read(entry->text, true).text,
                strstr(entry->text, "memory load") ? "reads" : "writes");
}

/* A finding's place as a sentence names it, seen from `here`. */
static void place_show(const struct finding *place, const struct finding *here, char *text,
                       size_t size)
{
    if (place->line == 0)
        text_copy(text, size, "an unknown line");
    else if (strcmp(place->file, here->file) == 0)
        text_format(text, size, "line %d", place->line);
    else
        text_format(text, size, "%s:%d", place->file, place->line);
}

struct access {
    struct finding place;
    struct short_text item, group;
    char instruction[256];
    bool reads, writes; /* neither, if the instruction is a copy, which may do either */
};

static struct access access_read(const struct log_entry *entry, const char *text)
{
    struct access access = {.item = actor_read(text, false), .group = ids_read(text, "Group(")};
    const char *start = text_after(text, "\n");
    start += strspn(start, " \t");
    text_take_line(&start, access.instruction, sizeof access.instruction);
    const char *callee = text_after(access.instruction, " @_Z");
    callee += strspn(callee, "0123456789");
    access.reads = strstr(access.instruction, "= load ") || text_starts_with(callee, "vload");
    access.writes = text_starts_with(access.instruction, "store ") ||
                    text_starts_with(callee, "vstore") ||
                    text_starts_with(entry->text, "Write-write");
    place_read(entry, text, &access.place);
    return access;
}

/* To read v.y, a compiler loads all of v. That is no race with a write of v.x alone. */
static bool reads_other_component(const struct log_entry *entry, const char *text,
                                  const struct access *reader, const struct access *writer)
{
    char *after;
    long lanes = strtol(text_after(reader->instruction, "= load <"), &after, 10);
    if (lanes < 2 || lanes > 16 || !text_starts_with(after, " x float>") ||
        !text_starts_with(writer->instruction, "store float"))
        return false;
    long line = strtol(text_after(text, "\tAt line "), NULL, 10);
    long column = strtol(text_after(text, " (column "), NULL, 10);
    int read = component_read_at(entry->unit, line, column);
    int64_t written =
        address_read(entry->text).offset / (int64_t)sizeof(float) % (lanes + lanes % 2);
    return read >= 0 && read != written;
}

static void race_describe(struct log_entry *entry, struct finding *finding)
{
    const char *texts[] = {text_after(entry->text, "First entity:"),
                           text_after(entry->text, "Second entity:")};
    struct access first = access_read(entry, texts[0]), second = access_read(entry, texts[1]);
    /* What races with a read must write. Failing that, a group copy mostly fills __local memory. */
    first.writes |= second.reads;
    second.writes |= first.reads;
    if (!first.writes && !second.writes)
        *(strstr(first.instruction, "atom") || first.place.line == 0 ? &first.writes
                                                                     : &second.writes) = true;
    bool swap =
        first.writes == second.writes ? second.place.line < first.place.line : second.writes;
    const struct access *writer = swap ? &second : &first, *other = swap ? &first : &second;
    struct address address = address_read(entry->text);
    const struct plan_buffer *buffer = buffer_at(address, entry->plan);
    char here[SOURCE_NAME_SIZE + 16], there[sizeof here],
        element[48] = "an element in global memory";
    place_show(&writer->place, &writer->place, here, sizeof here);
    place_show(&other->place, &writer->place, there, sizeof there);
    if (buffer)
        text_format(element, sizeof element, "%s[%lld]", buffer->name,
                    (long long)(address.offset / (int64_t)sizeof(float)));
    else if (address.local)
        text_copy(element, sizeof element, "an element of a __local array");
    const char *advice = "A barrier is needed between the two, and in a loop also before the next "
                         "pass overwrites what was read.";
    if (!address.local && strcmp(first.group.text, second.group.text) != 0)
        advice = "They are in different work-groups, which nothing can order: give each element "
                 "to one work-item.";
    else if (other->writes)
        advice = "Give each element to one work-item, or put a barrier between the two.";
    entry->is_excused = reads_other_component(entry, texts[!swap], other, writer);
    *finding = writer->place.line ? writer->place : other->place;
    finding->variant = other->writes ? 0 : other->place.line;
    entry->lacks_lines |= other->place.line == 0;
    finding->kind = FINDING_DATA_RACE;
    finding_say(finding, "Data race: %s writes %s at %s while %s %s it at %s. %s",
                writer->item.text, element, here, other->item.text,
                other->writes ? "writes" : "reads", there, advice);
}

static void divergence_describe(struct log_entry *entry, struct finding *finding)
{
    const char *counts = text_after(entry->text, "\tOnly ");
    place_read(entry, entry->text, finding);
    if (*counts)
        finding_say(finding,
                    "Only %ld of a group's %ld work-items reach this barrier, and all must. Do not "
                    "return or branch round it at an edge: guard the loads and the stores instead.",
                    strtol(counts, NULL, 10), strtol(text_after(counts, "out of "), NULL, 10));
    else
        finding_say(
            finding,
            "The work-items of one group do not all reach the same barrier or group copy, "
            "with the same arguments. Move it out of any branch or loop that depends on the "
            "work-item.");
}

static void unawaited_describe(struct log_entry *entry, struct finding *finding)
{
    group_copy_locate(entry->unit, finding);
    finding_say(finding, "This copy is never waited for, or not on every path: the kernel ends "
                         "with a copy still under way.");
}

/* Root causes first: a divergent barrier also shows as races. Other messages are no faults. In
 * particular, "Index exceeds static array size" also comes from walking a 2-D array as a flat one.
 */
static const struct fault_kind {
    const char *heading;
    enum finding_kind kind;
    enum verdict verdict;
    void (*describe)(struct log_entry *entry, struct finding *finding);
} fault_kinds[] = {
    {"Invalid read of size", FINDING_STRAY_READ, VERDICT_MEMORY_ERROR, stray_describe},
    {"Invalid write of size", FINDING_STRAY_WRITE, VERDICT_MEMORY_ERROR, stray_describe},
    {"Invalid memory ", FINDING_MISALIGNED, VERDICT_MEMORY_ERROR, misalignment_describe},
    {"Work-group divergence detected", FINDING_DIVERGENT_BARRIER, VERDICT_RACE,
     divergence_describe},
    {"Work-item finished without waiting for events", FINDING_COPY_NOT_AWAITED, VERDICT_RACE,
     unawaited_describe},
    {"Read-write data race", FINDING_DATA_RACE, VERDICT_RACE, race_describe},
    {"Write-write data race", FINDING_DATA_RACE, VERDICT_RACE, race_describe},
};

/* Copies the next entry that has this heading, and returns what follows it; NULL if none is left.
 */
static const char *entry_next(const char *log, const char *heading, struct log_entry *entry)
{
    while (*log && !text_starts_with(log, heading)) {
        log += strcspn(log, "\n");
        log += *log == '\n';
    }
    if (!*log)
        return NULL;
    const char *end = log;
    do {
        end += strcspn(end, "\n");
        end += *end == '\n';
    } while (*end == '\t' || *end == '\n');
    text_format(entry->text, sizeof entry->text, "%.*s", (int)MIN_OF(end - log, ENTRY_SIZE), log);
    return end;
}

/* One missing barrier makes every load of a tile race with the same reading line, which is a
 * race's variant. */
static bool finding_is_new(const struct oclgrind_findings *found, const struct finding *finding)
{
    for (size_t i = 0; i < found->count; i++) {
        const struct finding *known = &found->findings[i];
        if (finding->kind == FINDING_DATA_RACE &&
            (known->kind == FINDING_DIVERGENT_BARRIER ||
             (finding->variant && known->variant == finding->variant)))
            return false;
        if (known->kind == finding->kind && known->line == finding->line &&
            strcmp(known->file, finding->file) == 0)
            return false;
    }
    return true;
}

void oclgrind_log_read(const char *log, const struct unit *unit, const struct plan *plan,
                       struct oclgrind_findings *found)
{
    *found = (struct oclgrind_findings){.verdict = VERDICT_PASSED,
                                        .gave_up = strstr(log, "OCLGRIND FATAL ERROR") ||
                                                   strstr(log, "suppressing further errors")};
    struct log_entry entry = {.unit = unit, .plan = plan};
    for (size_t i = 0; i < COUNT_OF(fault_kinds); i++) {
        const struct fault_kind *fault = &fault_kinds[i];
        const char *rest = log;
        for (int read = 0; read < ENTRIES_READ_MOST && found->count < OCLGRIND_FINDINGS_MOST &&
                           (rest = entry_next(rest, fault->heading, &entry));
             read++) {
            struct finding finding = {.kind = fault->kind};
            entry.lacks_lines = entry.is_excused = false;
            fault->describe(&entry, &finding);
            if (entry.is_excused)
                continue;
            finding.shape = plan->shape;
            if (found->count == 0)
                found->verdict = fault->verdict;
            if (!finding_is_new(found, &finding))
                continue;
            found->lacks_lines |= finding.line == 0 || entry.lacks_lines;
            found->findings[found->count++] = finding;
        }
    }
}

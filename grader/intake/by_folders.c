#include "grader/intake/by_folders.h"

#include "grader/base/notes.h"
#include "grader/intake/names.h"

#include <string.h>

#define CLONES_SUFFIX "-submissions"
#define LOOSE_FILES_FOR_A_CLASS 3

struct tree_node {
    char *name;
    GPtrArray *children; /* of struct tree_node; NULL for a file */
    GHashTable *by_name;
    bool is_link, is_clone;
    bool has_work;       /* it is, or holds, a kernel or an archive */
    bool has_own_kernel; /* a kernel.cl lies directly in it */
    size_t inside;       /* how many students it would hold, were it no student itself */
    struct attempt *attempt;
};

static void node_free(void *pointer)
{
    struct tree_node *node = pointer;
    g_clear_pointer(&node->by_name, g_hash_table_unref);
    g_clear_pointer(&node->children, g_ptr_array_unref);
    g_free(node->name);
    g_free(node);
}

static void node_make_folder(struct tree_node *node)
{
    if (node->children)
        return;
    node->children = g_ptr_array_new_with_free_func(node_free);
    node->by_name = g_hash_table_new(g_str_hash, g_str_equal);
}

static void tree_add(struct tree_node *node, const struct placement *placement)
{
    g_auto(GStrv) parts = g_strsplit(placement->path, "/", -1);
    for (char **part = parts; *part; part++) {
        if (!**part || path_climbs(*part))
            return;
        node_make_folder(node);
        struct tree_node *child = g_hash_table_lookup(node->by_name, *part);
        if (!child) {
            child = g_new0(struct tree_node, 1);
            child->name = g_strdup(*part);
            g_ptr_array_add(node->children, child);
            g_hash_table_insert(node->by_name, child->name, child);
        }
        node = child;
    }
    if (placement->kind == ENTRY_FOLDER || placement->kind == ENTRY_CLONE)
        node_make_folder(node);
    node->is_link = placement->kind == ENTRY_LINK;
    node->is_clone = placement->kind == ENTRY_CLONE;
}

static size_t folder_students(const struct tree_node *folder)
{
    g_autofree char *path = g_strconcat(folder->name, "/", NULL);
    if (!folder->has_work || path_is_aside(path))
        return 0;
    return folder_name_is_generic(folder->name) ? folder->inside : MAX_OF(folder->inside, 1);
}

static int nodes_compare(const void *left, const void *right)
{
    return strcmp((*(struct tree_node *const *)left)->name,
                  (*(struct tree_node *const *)right)->name);
}

static void node_measure(struct tree_node *node, const struct language_list *accepted)
{
    if (!node->children) {
        node->has_work =
            path_is_work(node->name, accepted) || path_role(node->name, accepted) == FILE_STAND_IN;
        return;
    }
    g_ptr_array_sort(node->children, nodes_compare);
    size_t loose = 0;
    for (guint i = 0; i < node->children->len; i++) {
        struct tree_node *child = node->children->pdata[i];
        node_measure(child, accepted);
        node->has_work |= child->has_work;
        if (child->children)
            node->inside += folder_students(child);
        else if (child->has_work && file_name_is_generic(child->name))
            node->has_own_kernel = true;
        else
            loose += path_is_work(child->name, accepted);
    }
    /* One file alone, or a couple beside a kernel.cl, are likelier one student's than several's. */
    if (loose >= LOOSE_FILES_FOR_A_CLASS || (!node->has_own_kernel && node->inside + loose > 1))
        node->inside += loose;
}

static bool node_could_group(const struct tree_node *node)
{
    return !node->is_clone && node->inside > (node->has_own_kernel ? 1 : 0);
}

/* Whether two children hold work under one name, as students do and groups of them do not. */
static bool grandchildren_repeat(const struct tree_node *node)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < node->children->len; i++) {
        const struct tree_node *child = node->children->pdata[i];
        for (guint j = 0; node_could_group(child) && j < child->children->len; j++) {
            struct tree_node *grandchild = child->children->pdata[j];
            if (grandchild->has_work && !g_hash_table_add(seen, grandchild->name))
                return true;
        }
    }
    return false;
}

static bool node_holds_versions(const struct tree_node *node)
{
    int balance = 0;
    for (guint i = 0; i < node->children->len; i++) {
        const struct tree_node *child = node->children->pdata[i];
        if (child->has_work)
            balance += name_is_version(child->name) ? 1 : -1;
    }
    return balance > 0;
}

/* A folder with no other work beside it wraps the class, whatever its students are called. */
static bool child_is_group(const struct tree_node *node, const struct tree_node *child)
{
    return node_could_group(child) && child->inside > 1 &&
           (child->inside == node->inside || !node_holds_versions(child));
}

static bool children_are_groups(const struct tree_node *node)
{
    size_t grouped = 0;
    size_t single = 0;
    size_t others = 0;
    for (guint i = 0; i < node->children->len; i++) {
        const struct tree_node *child = node->children->pdata[i];
        if (child_is_group(node, child))
            grouped += child->inside;
        else if (child->has_work && (child->children || !file_name_is_generic(child->name)))
            single++;
        else
            others += child->children != NULL;
    }
    bool wraps_one = grouped == 0 && single == 1 && others == 0;
    return wraps_one || (grouped > 2 * single && !grandchildren_repeat(node));
}

/* What the names of the folders that hold work share, up to its last hyphen. */
static char *shared_prefix(const struct tree_node *node)
{
    g_autofree char *prefix = NULL;
    size_t count = 0;
    for (guint i = 0; i < node->children->len; i++) {
        const struct tree_node *child = node->children->pdata[i];
        if (!child->children || !child->has_work)
            continue;
        if (count++ == 0)
            prefix = g_strdup(child->name);
        prefix_narrow(prefix, child->name);
    }
    const char *hyphen = count > 1 ? strrchr(prefix, '-') : NULL;
    return hyphen ? g_strndup(prefix, (size_t)(hyphen - prefix) + 1) : NULL;
}

/* The "ASSIGNMENT-" before each login if these are GitHub Classroom's clones, else NULL. */
static char *clones_prefix(const struct tree_node *node)
{
    bool is_named = g_str_has_suffix(node->name, CLONES_SUFFIX);
    g_autofree char *slug =
        g_strndup(node->name, is_named ? strlen(node->name) - strlen(CLONES_SUFFIX) + 1 : 0);
    g_autofree char *shared = shared_prefix(node);
    bool are_clones = false;
    for (guint i = 0; i < node->children->len; i++) {
        const struct tree_node *child = node->children->pdata[i];
        if (is_named && child->children && g_str_has_prefix(child->name, slug))
            return g_steal_pointer(&slug);
        bool has_login = shared && g_str_has_prefix(child->name, shared) &&
                         g_ascii_isalpha(child->name[strlen(shared)]);
        are_clones |= has_login && (is_named || child->is_clone);
    }
    return are_clones ? g_steal_pointer(&shared) : NULL;
}

/* A second repository for one login ends in "-1", but so may a login. */
static void clone_mark(struct inventory *inventory, const struct tree_node *parent,
                       struct tree_node *clone, const char *prefix)
{
    const char *hyphen = strrchr(clone->name + strlen(prefix) + 1, '-');
    bool is_numbered = hyphen && g_ascii_isdigit(hyphen[1]) && !hyphen[2];
    g_autofree char *first =
        g_strndup(clone->name, is_numbered ? (size_t)(hyphen - clone->name) : 0);
    bool is_second = is_numbered && g_hash_table_contains(parent->by_name, first);
    struct attempt *attempt = inventory_attempt(inventory, clone->name,
                                                (is_second ? first : clone->name) + strlen(prefix));
    clone->attempt = attempt;
    if (is_numbered)
        attempt_note(attempt,
                     is_second ? "Took %s as a second repository of %s."
                               : "%s may be a second repository of %s.",
                     clone->name, first + strlen(prefix));
}

static void students_mark(struct inventory *inventory, struct tree_node *node)
{
    g_autofree char *prefix = clones_prefix(node);
    bool are_groups = !prefix && children_are_groups(node);
    if (prefix)
        inventory->site = SITE_GITHUB;
    for (guint i = 0; i < node->children->len; i++) {
        struct tree_node *child = node->children->pdata[i];
        bool is_folder = child->children || child->is_link;
        g_autofree char *id = child->children ? g_strdup(child->name) : path_stem(child->name);
        if (prefix) {
            if (is_folder && g_str_has_prefix(child->name, prefix) && child->name[strlen(prefix)])
                clone_mark(inventory, node, child, prefix);
        } else if (are_groups && node_could_group(child)) {
            if (child->inside < node->inside)
                note_add(inventory->found.notes, "Took %s as a folder of several students.",
                         child->name);
            students_mark(inventory, child);
        } else if (is_folder || (path_is_work(child->name, &inventory->accepted) &&
                                 !file_name_is_generic(child->name))) {
            child->attempt = inventory_attempt(inventory, id, id);
        }
    }
}

static void placement_assign(const struct tree_node *node, struct placement *placement)
{
    const char *inner = placement->path;
    while (node && !node->attempt && *inner) {
        size_t length = strcspn(inner, "/");
        g_autofree char *part = g_strndup(inner, length);
        node = node->children ? g_hash_table_lookup(node->by_name, part) : NULL;
        if (node && (node->children || !node->attempt))
            inner += length + (inner[length] == '/');
    }
    if (node && node->attempt) {
        placement->attempt = node->attempt;
        placement->inner = g_strdup(inner);
    }
}

void inventory_settle_by_folders(struct inventory *inventory)
{
    struct tree_node *top = g_new0(struct tree_node, 1);
    top->name = g_strdup(inventory->name);
    node_make_folder(top);
    for (guint i = 0; i < inventory->placements->len; i++)
        tree_add(top, inventory->placements->pdata[i]);
    node_measure(top, &inventory->accepted);
    if (top->has_own_kernel && top->inside == 0)
        top->attempt = inventory_attempt(inventory, top->name, top->name);
    else
        students_mark(inventory, top);
    for (guint i = 0; i < inventory->placements->len; i++)
        placement_assign(top, inventory->placements->pdata[i]);
    node_free(top);
}

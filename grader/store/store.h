/* A run folder: the only code that knows its format, which docs/run-folder.md describes.
 *
 * Any number of readers may work beside one writer: every file appears whole, by rename, and
 * sources, manifests and results are only ever added. This header has the folder itself and its
 * sources; manifest.h has who handed in what, and results.h the measurements. */
#pragma once

#include "grader/base/encoding.h"
#include "grader/store/files.h"
#include "grader/store/hash.h"
#include "harness/model/result.h"

#include <stdint.h>

struct store {
    char folder[PATH_SIZE]; /* absolute */
    char id[HASH_SIZE];     /* random; the same for as long as the folder lives */
    struct device device;   /* the model whose results count; its name is "" before any grading */
    struct hash references[DEVICE_GPU + 1]; /* the baseline's kernel, by device type */
    struct hash skeleton;                   /* the course's own, if it has one */
    char encoding[ENCODING_NAME_SIZE];      /* from --encoding, or "" */
    int lock;                               /* the writer's lock, or -1 */
};

enum store_access {
    STORE_READ,
    STORE_WRITE,  /* refused while another process has the folder for writing */
    STORE_CREATE, /* the same, and makes the folder if it is absent or empty */
};

/* Whether `folder` is a run folder, of any format version. */
bool store_is_at(const char *folder);

/* Refuses a folder of a newer format untouched. Close only a store that opened. */
bool store_open(struct store *store, const char *folder, enum store_access access,
                struct error *error);
void store_close(struct store *store);

/* A process that adds files without the writer's lock does so between these two calls, so that a
 * writer who starts meanwhile does not clear its unfinished files away. */
int store_adding_begin(const struct store *store);
void store_adding_end(int lock);

/* Records a change to `device`, `references`, `skeleton` or `encoding`. */
bool store_save(const struct store *store, struct error *error);

/* The file that store_save writes. */
struct store_path store_header_path(const struct store *store);

/* The copies that the TA may edit. Only the assignment always exists. */
enum store_copy {
    COPY_ASSIGNMENT,
    COPY_ROSTER,
    COPY_OVERRIDES,
    COPY_TIMES,
    COPY_SHEET,
    COPY_COUNT
};
struct store_path store_copy_path(const struct store *store, enum store_copy copy);

#define COPY_LARGEST (64 * MIB)

/* Whether it is a roster or overrides that release 1.0 was given, and that nobody has edited or
 * given again. Columns that meant nothing then must not begin to move scores unasked. */
bool store_copy_is_from_first_release(const struct store *store, enum store_copy copy);

/* Whether these bytes differ from those last given. If not, the copy should stay as it is, so that
 * repeating a command does not undo an edit. */
bool store_copy_is_news(const struct store *store, enum store_copy copy, const struct buffer *bytes,
                        bool *news, struct error *error);

/* Replaces a copy. One that was edited in the folder is first kept under replaced/, and
 * `*kept` (else "") says where. */
bool store_copy_replace(const struct store *store, enum store_copy copy, const struct buffer *bytes,
                        struct store_path *kept, struct error *error);

/* One of a submission's files: kernel.cl, launch.h or a header. */
struct stored_file {
    char *name; /* a relative path */
    char *data; /* followed by a NUL; in whatever encoding the student used */
    size_t size;
};

/* An empty list of struct stored_file, to free with g_ptr_array_unref. */
GPtrArray *stored_files_new(void);

/* Copies a file into the list, in place of any of the same name. The list stays sorted by name. */
void stored_files_put(GPtrArray *files, const char *name, const void *data, size_t size);

/* NULL if the list has no file of this name. */
const struct stored_file *stored_files_find(const GPtrArray *files, const char *name);

struct hash stored_files_hash(const GPtrArray *files);

/* Fails, as the submission's fault, if the names cannot all be files of one folder. */
bool stored_files_check(const GPtrArray *files, struct error *error);

/* Writes the files under `folder`, which it makes. */
bool stored_files_write(const GPtrArray *files, const char *folder, struct error *error);

/* Stores the files, unless they are there already. Several processes may do so at once. Saving a
 * manifest, or store_source_sync, makes them survive a power cut. */
bool store_source_add(const struct store *store, const GPtrArray *files, struct hash *source,
                      struct error *error);

bool store_source_sync(const struct store *store, const GPtrArray *files, struct error *error);

/* Stores a kernel as the reference for a type of device. It adds a file to the list, so that a
 * student who hands in the same kernel has results of their own. */
#define REFERENCE_MARK "REFERENCE"
bool store_reference_add(struct store *store, enum device_type type, GPtrArray *files,
                         struct error *error);

/* A source's files, sorted by name, or NULL. Fails if they no longer match their hash. */
GPtrArray *store_source_read(const struct store *store, struct hash source, struct error *error);

/* The folder that holds them. */
struct store_path store_source_path(const struct store *store, struct hash source);

/* A small file of some command's own, such as revoked links, which may not exist yet. While it is
 * open, other processes wait for it. A reader of the store may use it. Write it by file_replace or
 * json_save, with a format version. */
struct store_state {
    struct store_path path;
    int lock;
};
bool store_state_open(const struct store *store, const char *name, struct store_state *state,
                      struct error *error);
void store_state_close(struct store_state *state);

/* Its path, for a reader who will not wait. */
struct store_path store_state_path(const struct store *store, const char *name);

/* Makes a new folder for one Slurm job's script, list and logs. */
bool store_job_folder(const struct store *store, struct store_path *folder, struct error *error);

/* The number for an upload of this content (its body, less the number): the same as last time if
 * the content is, else a higher one. It starts at 1. */
bool store_sequence(const struct store *store, const void *content, size_t count, int *sequence,
                    struct error *error);

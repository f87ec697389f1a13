#include "grader/server/db/secret.h"

#include <glib.h>
#include <sodium.h>
#include <string.h>

#define SECRET_BYTES (sizeof(struct secret) / 2)

/* Neither list ranks or mocks anyone. */
static const char *const qualities[] = {
    "Alpine", "Amber",  "Arctic", "Astral",  "Autumn", "Azure",  "Boreal", "Bright",
    "Calm",   "Canyon", "Cedar",  "Coastal", "Cobalt", "Copper", "Coral",  "Cosmic",
    "Dawn",   "Delta",  "Desert", "Dusk",    "Ember",  "Fern",   "Forest", "Frost",
    "Garnet", "Gentle", "Glade",  "Granite", "Harbor", "Hazel",  "Indigo", "Island",
    "Ivory",  "Jade",   "Lagoon", "Lilac",   "Lunar",  "Maple",  "Marble", "Meadow",
    "Mint",   "Misty",  "Moss",   "Noble",   "Ocean",  "Olive",  "Onyx",   "Opal",
    "Pearl",  "Pine",   "Polar",  "Prairie", "Quartz", "Quiet",  "River",  "Ruby",
    "Sage",   "Solar",  "Summit", "Teal",    "Tundra", "Velvet", "Violet", "Willow",
};
static const char *const animals[] = {
    "Alpaca",  "Avocet", "Badger",  "Beaver",  "Bison",  "Bobcat",  "Caribou", "Condor",
    "Coyote",  "Crane",  "Curlew",  "Dolphin", "Eagle",  "Egret",   "Elk",     "Falcon",
    "Finch",   "Fox",    "Gannet",  "Gazelle", "Gecko",  "Hare",    "Hawk",    "Heron",
    "Ibex",    "Ibis",   "Impala",  "Jaguar",  "Jay",    "Kestrel", "Kite",    "Koala",
    "Lark",    "Lemur",  "Lynx",    "Magpie",  "Manta",  "Marlin",  "Marten",  "Merlin",
    "Narwhal", "Ocelot", "Orca",    "Oriole",  "Osprey", "Otter",   "Owl",     "Panda",
    "Pelican", "Petrel", "Plover",  "Puffin",  "Puma",   "Quail",   "Raven",   "Robin",
    "Salmon",  "Seal",   "Sparrow", "Swan",    "Tern",   "Tiger",   "Toucan",  "Wren",
};

static struct secret secret_spell(const unsigned char bytes[SECRET_BYTES])
{
    struct secret secret;
    sodium_bin2hex(secret.text, sizeof secret.text, bytes, SECRET_BYTES);
    return secret;
}

struct secret secret_random(void)
{
    unsigned char bytes[SECRET_BYTES];
    randombytes_buf(bytes, sizeof bytes);
    return secret_spell(bytes);
}

static void digest_take(const struct secret *key, const void *bytes, size_t count,
                        unsigned char digest[SECRET_BYTES])
{
    crypto_generichash(digest, SECRET_BYTES, bytes, count,
                       key ? (const unsigned char *)key->text : NULL, key ? strlen(key->text) : 0);
}

struct secret secret_digest(const struct secret *key, const void *bytes, size_t count)
{
    unsigned char digest[SECRET_BYTES];
    digest_take(key, bytes, count, digest);
    return secret_spell(digest);
}

struct secret secret_of_student(const struct secret *key, const char *board, const char *id)
{
    struct secret board_key = secret_digest(key, board, strlen(board));
    return secret_digest(&board_key, id, strlen(id));
}

struct short_text secret_pseudonym(const struct secret *student, int choice)
{
    guint32 counter = GUINT32_TO_LE((guint32)choice);
    unsigned char digest[SECRET_BYTES];
    digest_take(student, &counter, sizeof counter, digest);
    struct short_text name;
    text_format(name.text, sizeof name.text, "%s %s %d", qualities[digest[0] % COUNT_OF(qualities)],
                animals[digest[1] % COUNT_OF(animals)], 10 + (digest[2] << 8 | digest[3]) % 90);
    return name;
}

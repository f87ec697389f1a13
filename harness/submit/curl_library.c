#include "harness/submit/curl_library.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

#define FUNCTION(name) "curl_" #name, offsetof(struct curl_library, name)

static const struct {
    const char *name;
    size_t offset;
} functions[] = {
    {FUNCTION(easy_init)},    {FUNCTION(easy_setopt)},    {FUNCTION(easy_perform)},
    {FUNCTION(easy_getinfo)}, {FUNCTION(easy_strerror)},  {FUNCTION(easy_cleanup)},
    {FUNCTION(slist_append)}, {FUNCTION(slist_free_all)},
};

static const char *const file_names[] = {"libcurl.so.4", "libcurl-gnutls.so.4", "libcurl.4.dylib"};

bool curl_library_load(struct curl_library *curl, struct error *error)
{
    void *library = NULL;
    for (size_t i = 0; !library && i < COUNT_OF(file_names); i++)
        library = dlopen(file_names[i], RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return error_system(error, "submitting needs libcurl. Try: sudo apt install curl. Or drop "
                                   "your file on the page that your private link opens");
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void *address = dlsym(library, functions[i].name);
        if (!address)
            return error_system(error, "this libcurl lacks %s", functions[i].name);
        memcpy((char *)curl + functions[i].offset, &address, sizeof address);
    }
    return true;
}

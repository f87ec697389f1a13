#include "harness/process/descriptors.h"

#include "harness/base/text.h"
#include "harness/worker/protocol.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

int descriptor_lift(int descriptor)
{
    if (descriptor < 0)
        return -1;
    int lifted = fcntl(descriptor, F_DUPFD_CLOEXEC, DESCRIPTOR_FIRST_FREE);
    close(descriptor);
    return lifted;
}

bool pipe_open(int ends[2], struct error *error)
{
    bool opened = pipe(ends) == 0;
    for (int i = 0; i < 2; i++)
        ends[i] = opened ? descriptor_lift(ends[i]) : -1;
    if (ends[0] >= 0 && ends[1] >= 0)
        return true;
    error_set_errno(error, "cannot make a pipe");
    descriptor_close(&ends[0]);
    descriptor_close(&ends[1]);
    return false;
}

void descriptor_close(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

int descriptors_last(void)
{
    /* The limit on descriptors can be a billion, so ask which are open. */
    long last = 1024;
    DIR *open_ones = opendir("/dev/fd");
    for (struct dirent *entry; open_ones && (entry = readdir(open_ones));) {
        long number;
        if (text_to_long(entry->d_name, 0, INT_MAX - 1, &number))
            last = MAX_OF(last, number);
    }
    if (open_ones)
        closedir(open_ones);
    return (int)last;
}

void descriptors_close_range(int first, int last)
{
    for (int descriptor = first; descriptor <= last; descriptor++)
        close(descriptor);
}

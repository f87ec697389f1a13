#include "harness/process/ticket.h"

#include "harness/base/process.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

#define BYTES_PER_SECOND 1000

static off_t byte_of(double time)
{
    return (off_t)(fmax(time, 0) * BYTES_PER_SECOND);
}

bool ticket_take(int file, double due)
{
    struct flock byte = {
        .l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = byte_of(due), .l_len = 1};
    return fcntl(file, F_SETLK, &byte) == 0;
}

bool ticket_drop(int file)
{
    struct flock whole = {.l_type = F_UNLCK, .l_whence = SEEK_SET};
    return fcntl(file, F_SETLK, &whole) == 0;
}

bool ticket_is_next(int file, double due, double as_of, bool *is_next)
{
    off_t first = byte_of(as_of - TICKET_OVERDUE_SECONDS);
    struct flock earlier = {
        .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = first, .l_len = byte_of(due) - first};
    bool has_range = earlier.l_len > 0;
    if (has_range && fcntl(file, F_GETLK, &earlier) != 0)
        return false;
    *is_next = !has_range || earlier.l_type == F_UNLCK;
    return true;
}

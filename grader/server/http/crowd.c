#include "grader/server/http/crowd.h"

#include <sys/socket.h>

struct guest {
    GList link;
    int socket;
    bool queued;
};

void crowd_init(struct crowd *crowd, unsigned most)
{
    *crowd = (struct crowd){.most = most};
    g_mutex_init(&crowd->lock);
}

void crowd_clear(struct crowd *crowd)
{
    g_mutex_clear(&crowd->lock);
}

/* Takes the guest out of the queue, and puts it at the back if `queued`. Needs the lock. */
static void guest_move(struct crowd *crowd, struct guest *guest, bool queued)
{
    if (guest->queued)
        g_queue_unlink(&crowd->waiting, &guest->link);
    guest->queued = queued;
    if (queued)
        g_queue_push_tail_link(&crowd->waiting, &guest->link);
}

struct guest *crowd_join(struct crowd *crowd, int socket)
{
    struct guest *guest = g_new(struct guest, 1);
    *guest = (struct guest){.link = {.data = guest}, .socket = socket};
    g_mutex_lock(&crowd->lock);
    while (crowd->waiting.length >= crowd->most) {
        struct guest *slowest = g_queue_peek_head(&crowd->waiting);
        /* This fails only if the peer has gone already. */
        shutdown(slowest->socket, SHUT_RDWR);
        guest_move(crowd, slowest, false);
    }
    guest_move(crowd, guest, true);
    g_mutex_unlock(&crowd->lock);
    return guest;
}

void crowd_protect(struct crowd *crowd, struct guest *guest)
{
    g_mutex_lock(&crowd->lock);
    guest_move(crowd, guest, false);
    g_mutex_unlock(&crowd->lock);
}

void crowd_requeue(struct crowd *crowd, struct guest *guest)
{
    g_mutex_lock(&crowd->lock);
    guest_move(crowd, guest, true);
    g_mutex_unlock(&crowd->lock);
}

void crowd_leave(struct crowd *crowd, struct guest *guest)
{
    crowd_protect(crowd, guest);
    g_free(guest);
}

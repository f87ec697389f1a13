/* The open connections, in the order that they last finished a request.
 *
 * An idle time-out does not stop a client that sends a byte now and then. So when the server is
 * full, a newcomer takes the place of whoever has gone longest without finishing a request, and
 * slow clients can lock nobody out. */
#ifndef SERVER_HTTP_CROWD_H
#define SERVER_HTTP_CROWD_H

#include <glib.h>
#include <stdbool.h>

struct crowd {
    GMutex lock;
    GQueue waiting; /* of struct guest */
    unsigned most;
};

void crowd_init(struct crowd *crowd, unsigned most);
void crowd_clear(struct crowd *crowd);

/* Shuts down another guest's socket if there is no room. Leave before closing the socket. */
struct guest *crowd_join(struct crowd *crowd, int socket);
void crowd_leave(struct crowd *crowd, struct guest *guest);

/* Keeps the guest's place safe until crowd_requeue: for staff, whose uploads take time. */
void crowd_protect(struct crowd *crowd, struct guest *guest);

/* Notes that the guest has finished a request. */
void crowd_requeue(struct crowd *crowd, struct guest *guest);

#endif

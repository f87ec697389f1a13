/* The order in which a batch's kernels start on a GPU.
 *
 * A long source is usually slow to build and inspect, and quick to run; a short one is the reverse.
 * Taking from both ends, the longest and the shortest, keeps both the cores and the GPU busy, and
 * leaves neither kind to finish alone at the end. */
#pragma once

#include <glib.h>

struct sized_work {
    void *work;
    size_t statements;
};

/* Sorts `all`, an array of struct sized_work, and adds each one's `work` to the queue. */
void order_into_queue(GArray *all, GQueue *queue);

/* How many of the waiting kernels to start now, in a pool that has `places` for them.
 *
 * Nothing is timed while a harness opens the GPU, and several can do that in little more time than
 * one. So while more are waiting than there is room for, they start in waves. */
int order_wave(int places, int running, guint waiting);

#include "grader/measure/order.h"

/* With one, the first poolful's builds take every core, and the GPU is left waiting. */
#define SHORT_FOR_EACH_LONG 2

#define WAVES_PER_POOL 4

static int longer_first(const void *left, const void *right)
{
    size_t a = ((const struct sized_work *)left)->statements;
    size_t b = ((const struct sized_work *)right)->statements;
    return (a < b) - (a > b);
}

void order_into_queue(GArray *all, GQueue *queue)
{
    g_array_sort(all, longer_first);
    guint longest = 0, shortest = all->len;
    for (guint turn = 0; turn < all->len; turn++) {
        guint at = turn % (1 + SHORT_FOR_EACH_LONG) == 0 ? longest++ : --shortest;
        g_queue_push_tail(queue, g_array_index(all, struct sized_work, at).work);
    }
}

int order_wave(int places, int running, guint waiting)
{
    int room = MAX(places - running, 0);
    if (waiting <= (guint)room)
        return (int)waiting;
    return room >= places / WAVES_PER_POOL ? room : 0;
}

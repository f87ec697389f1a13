#include "grader/measure/order.h"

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
    for (guint turn = 0; turn < all->len; turn++) {
        guint at = turn % 2 == 0 ? turn / 2 : all->len - 1 - turn / 2;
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

#include "harness/check/parallel.h"

#include "harness/base/process.h"

#include <pthread.h>

#define ELEMENTS_WORTH_A_THREAD (1 << 20)

struct share {
    range_work *work;
    void *context;
    size_t begin, end;
    pthread_t thread;
    bool threaded;
};

static void *share_run(void *argument)
{
    struct share *share = argument;
    share->work(share->context, share->begin, share->end);
    return NULL;
}

size_t parallel_threads(size_t count, size_t cost)
{
    size_t worthwhile = MIN_OF(count * cost / ELEMENTS_WORTH_A_THREAD, MIN_OF(count, THREADS_MOST));
    return worthwhile < 2 ? 1 : MIN_OF(worthwhile, (size_t)process_core_count());
}

void parallel_for(size_t count, size_t cost, range_work *work, void *context)
{
    size_t threads = parallel_threads(count, cost);
    struct share shares[THREADS_MOST];
    for (size_t i = 0; i < threads; i++) {
        struct share *share = &shares[i];
        *share = (struct share){work, context, .begin = count * i / threads,
                                .end = count * (i + 1) / threads};
        share->threaded =
            i + 1 < threads && !pthread_create(&share->thread, NULL, share_run, share);
        if (!share->threaded)
            share_run(share);
    }
    for (size_t i = 0; i < threads; i++)
        if (shares[i].threaded && pthread_join(shares[i].thread, NULL) != 0)
            abort(); /* joining our own thread cannot fail, and it must not outlive `context` */
}

/* Copies to memory past the cache, where the CPU can. An ordinary store first fetches what it is
 * about to replace, which doubles the traffic of filling a large matrix. */
#pragma once

#include <stdint.h>
#include <string.h>

#ifdef __SSE__
#include <xmmintrin.h>

static inline void stream_copy(float *to, const float *from, size_t count)
{
    size_t i = 0;
    for (; i < count && (uintptr_t)(to + i) % sizeof(__m128) != 0; i++)
        to[i] = from[i];
    for (; i + 4 <= count; i += 4)
        _mm_stream_ps(to + i, _mm_loadu_ps(from + i));
    for (; i < count; i++)
        to[i] = from[i];
}

/* Other threads see the copies only after this. */
static inline void stream_finish(void)
{
    _mm_sfence();
}

#else

static inline void stream_copy(float *to, const float *from, size_t count)
{
    memcpy(to, from, count * sizeof *to);
}

static inline void stream_finish(void)
{
}

#endif

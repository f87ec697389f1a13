/* The calls that g++'s sanitizer options put at each access. It is part of kernel_calls.cc. */

#define HOOK(name, size, kind) \
    void name(const void *address) { access(address, size, kind, SITE); }
#define HOOKS(size)                                         \
    HOOK(__tsan_read##size, size, GEMMGRADE_READ)           \
    HOOK(__tsan_write##size, size, GEMMGRADE_WRITE)         \
    HOOK(__tsan_unaligned_read##size, size, GEMMGRADE_READ) \
    HOOK(__tsan_unaligned_write##size, size, GEMMGRADE_WRITE)
HOOKS(1);
HOOKS(2);
HOOKS(4);
HOOKS(8);
HOOKS(16);

void __tsan_read_range(const void *address, size_t size)
{
    access(address, size, GEMMGRADE_READ, SITE);
}
void __tsan_write_range(const void *address, size_t size)
{
    access(address, size, GEMMGRADE_WRITE, SITE);
}
void __tsan_init() {}
void __tsan_func_entry() {}
void __tsan_func_exit() {}
void __tsan_vptr_update() {}
void __tsan_vptr_read() {}

/* These are for host code: its std::atomic and std::shared_ptr, and the guards of its statics. */
#define ATOMIC_UPDATE(bits, name, builtin)                                               \
    uint##bits##_t __tsan_atomic##bits##_##name(uint##bits##_t *cell, uint##bits##_t to) \
    {                                                                                    \
        return builtin(cell, to, __ATOMIC_SEQ_CST);                                      \
    }
#define ATOMICS(bits)                                                     \
    uint##bits##_t __tsan_atomic##bits##_load(const uint##bits##_t *cell) \
    {                                                                     \
        return __atomic_load_n(cell, __ATOMIC_SEQ_CST);                   \
    }                                                                     \
    ATOMIC_UPDATE(bits, store, __atomic_exchange_n)                       \
    ATOMIC_UPDATE(bits, exchange, __atomic_exchange_n)                    \
    ATOMIC_UPDATE(bits, fetch_add, __atomic_fetch_add)                    \
    ATOMIC_UPDATE(bits, fetch_sub, __atomic_fetch_sub)
ATOMICS(8);
ATOMICS(32);
ATOMICS(64);

/* What g++ says of a check that failed. */
struct type_check {
    const char *file;
    unsigned line, column;
    const void *type;
    unsigned char log_alignment;
};

/* An access is not aligned to its type, on which a GPU faults, or lies outside its variable. */
void __ubsan_handle_type_mismatch_v1(void *check, void *address)
{
    alignment_check(address, (size_t)1 << ((type_check *)check)->log_alignment, SITE);
    if (gemmgrade_place.watched)
        bridge->kernel.overrun(address, SITE);
}

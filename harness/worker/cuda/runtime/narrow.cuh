/* half and bfloat16, one at a time, for a machine with no toolkit. */
#pragma once

#include "device.cuh"

namespace gemmgrade
{

/* Sixteen bits: a sign, an exponent, and `Fraction` bits after the point. */
template <int Fraction> struct narrow {
    static constexpr int unit = 1 << Fraction, infinite = 0x7fff & -unit;
    static constexpr int least_exponent = 2 - (1 << (14 - Fraction));
    unsigned short bits;

    narrow() = default;
    /* Rounds to the nearest. A carry out of the fraction raises the exponent by itself. */
    GEMMGRADE_INLINE narrow(float value)
    {
        int exponent = isfinite(value) ? max(ilogbf(value), least_exponent) : 0;
        double size = (exponent - least_exponent) * unit +
                      nearbyint(ldexp(fabs((double)value), Fraction - exponent));
        bits = (signbit(value) ? 0x8000 : 0) | (isnan(value) ? 0x7fff : (int)fmin(size, infinite));
    }
    GEMMGRADE_INLINE operator float() const
    {
        int size = bits & 0x7fff, steps = max(size / unit - 1, 0);
        float value = size >= infinite
                          ? (size == infinite ? INFINITY : NAN)
                          : ldexpf(size - steps * unit, least_exponent + steps - Fraction);
        return bits & 0x8000 ? -value : value;
    }
};

#define GEMMGRADE_NARROW_OPERATOR(sign, name)                                           \
    template <int F> GEMMGRADE_INLINE narrow<F> operator sign(narrow<F> x, narrow<F> y) \
    {                                                                                   \
        return (float)x sign(float) y;                                                  \
    }                                                                                   \
    template <int F> GEMMGRADE_INLINE void operator sign##=(narrow<F> &x, float y)      \
    {                                                                                   \
        x = x sign narrow<F>(y);                                                        \
    }                                                                                   \
    template <int F> GEMMGRADE_INLINE narrow<F> name(narrow<F> x, narrow<F> y) { return x sign y; }
GEMMGRADE_NARROW_OPERATOR(+, __hadd);
GEMMGRADE_NARROW_OPERATOR(-, __hsub);
GEMMGRADE_NARROW_OPERATOR(*, __hmul);
GEMMGRADE_NARROW_OPERATOR(/, __hdiv);
template <int F> GEMMGRADE_INLINE narrow<F> __hfma(narrow<F> x, narrow<F> y, narrow<F> z)
{
    return fmaf(x, y, z);
}

} // namespace gemmgrade

typedef gemmgrade::narrow<10> __half, half;
typedef gemmgrade::narrow<7> __nv_bfloat16, nv_bfloat16;
GEMMGRADE_INLINE __half __float2half(float x) { return x; }
GEMMGRADE_INLINE __half __float2half_rn(float x) { return x; }
GEMMGRADE_INLINE float __half2float(__half x) { return x; }
GEMMGRADE_INLINE __nv_bfloat16 __float2bfloat16(float x) { return x; }
GEMMGRADE_INLINE __nv_bfloat16 __float2bfloat16_rn(float x) { return x; }
GEMMGRADE_INLINE float __bfloat162float(__nv_bfloat16 x) { return x; }

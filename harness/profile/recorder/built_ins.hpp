// Changes to Oclgrind's table of built-in functions, for the process that records.
#pragma once

#include "harness/profile/recorder/llvm.hpp"
#include "harness/profile/recorder/oclgrind.hpp"

#include <algorithm>

// One element of a call's integer arguments, of `bits` bits each.
struct Integers {
    uint64_t a, b, c;
    unsigned bits;
};

template <uint64_t (*function)(Integers)>
void for_each_element(oclgrind::WorkItem *item, const llvm::CallInst *call, const std::string &,
                      const std::string &, oclgrind::TypedValue &result, void *)
{
    for (unsigned element = 0; element < result.num; element++) {
        uint64_t values[3] = {};
        for (int i = 0; i < std::min(3, LLVMGetNumOperands(call) - 1); i++) {
            const auto argument =
                item->getOperand(static_cast<const llvm::Value *>(operand_of(call, i)));
            values[i] = argument.getUInt(std::min(element, argument.num - 1));
        }
        result.setUInt(function({values[0], values[1], values[2], 8 * result.size}), element);
    }
}

inline uint64_t magnitude(Integers x)
{
    return x.a >> (x.bits - 1) ? -x.a : x.a;
}

inline uint64_t difference_or_zero(Integers x)
{
    return x.a > x.b ? x.a - x.b : 0;
}

inline uint64_t funnel_shifted(Integers x)
{
    const uint64_t shift = x.c % x.bits;
    return shift ? x.a << shift | x.b >> (x.bits - shift) : x.a;
}

inline void do_nothing(oclgrind::WorkItem *, const llvm::CallInst *, const std::string &,
                       const std::string &, oclgrind::TypedValue &, void *)
{
}

inline void built_ins_change()
{
    // The work-items run one at a time, so none may wait for another.
    for (const char *name : {"barrier", "wait_group_events", "async_work_group_copy",
                             "async_work_group_strided_copy", "printf"})
        oclgrind::workItemBuiltins[name] = {do_nothing, nullptr};

    // Oclgrind lacks some of what its own optimiser produces, and loops cannot be cut short without
    // it.
    oclgrind::workItemPrefixBuiltins.insert(
        oclgrind::workItemPrefixBuiltins.end(),
        {{"llvm.assume", {do_nothing, nullptr}},
         {"llvm.experimental.noalias", {do_nothing, nullptr}},
         {"llvm.abs.", {for_each_element<magnitude>, nullptr}},
         {"llvm.usub.sat.", {for_each_element<difference_or_zero>, nullptr}},
         {"llvm.fshl.", {for_each_element<funnel_shifted>, nullptr}}});
}

// Finds the loops of a compiled function, what ends each, and which values count its trips.
#pragma once

#include "harness/profile/record_format.h"
#include "harness/profile/recorder/llvm.hpp"

#include <map>
#include <set>
#include <string>
#include <vector>

struct Loop {
    Block header = nullptr;
    std::set<Block> blocks;
    std::set<Value> exit_tests; // the comparisons that decide whether it goes on
    uint16_t unroll = 0;
};

class Loops
{
  public:
    explicit Loops(Value function)
    {
        visit(LLVMGetEntryBasicBlock(function));
        for (const auto &[latch, header] : back_edges) {
            Loop &loop = by_header[header];
            loop.header = header;
            loop.blocks.insert(header);
            gather(loop, latch);
            pragma_read(loop, LLVMGetBasicBlockTerminator(latch));
        }
        for (auto &[header, loop] : by_header)
            for (Block block : loop.blocks) {
                Value end = LLVMGetBasicBlockTerminator(block);
                for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++)
                    if (!loop.blocks.count(LLVMGetSuccessor(end, i)))
                        tests_gather(loop, LLVMGetOperand(end, 0));
            }
    }

    const Loop *headed_by(Block block) const
    {
        auto found = by_header.find(block);
        return found == by_header.end() ? nullptr : &found->second;
    }

    bool is_join(Block block) const
    {
        auto found = predecessors.find(block);
        return found != predecessors.end() && found->second.size() > 1;
    }

  private:
    std::map<Block, Loop> by_header;
    std::map<Block, std::vector<Block>> predecessors;
    std::vector<std::pair<Block, Block>> back_edges;
    std::set<Block> seen, open;

    void visit(Block block)
    {
        seen.insert(block);
        open.insert(block);
        Value end = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(end); i++) {
            Block next = LLVMGetSuccessor(end, i);
            predecessors[next].push_back(block);
            if (open.count(next))
                back_edges.emplace_back(block, next);
            else if (!seen.count(next))
                visit(next);
        }
        open.erase(block);
    }

    void gather(Loop &loop, Block block)
    {
        if (loop.blocks.insert(block).second)
            for (Block before : predecessors[block])
                gather(loop, before);
    }

    static void tests_gather(Loop &loop, Value condition)
    {
        const int opcode = LLVMGetInstructionOpcode(condition);
        if (opcode == COMPARE)
            loop.exit_tests.insert(condition);
        else if (opcode == AND || opcode == OR || opcode == SELECT)
            for (int i = 0; i < LLVMGetNumOperands(condition); i++)
                tests_gather(loop, LLVMGetOperand(condition, static_cast<unsigned>(i)));
    }

    static void pragma_read(Loop &loop, Value branch)
    {
        const std::string key = "llvm.loop";
        const unsigned kind = LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(branch)),
                                                       key.data(), unsigned(key.size()));
        Value hints = LLVMGetMetadata(branch, kind);
        for (int i = 1; hints && i < LLVMGetNumOperands(hints); i++) {
            Value hint = LLVMGetOperand(hints, static_cast<unsigned>(i));
            if (!hint || !LLVMIsAMDNode(hint) || LLVMGetNumOperands(hint) == 0)
                continue;
            unsigned length = 0;
            Value first = LLVMGetOperand(hint, 0);
            const char *text = first ? LLVMGetMDString(first, &length) : nullptr;
            const std::string name(text ? text : "", length);
            if (name == "llvm.loop.unroll.count")
                loop.unroll = uint16_t(LLVMConstIntGetZExtValue(LLVMGetOperand(hint, 1)));
            else if (name == "llvm.loop.unroll.disable")
                loop.unroll = 1;
            else if (name == "llvm.loop.unroll.enable" || name == "llvm.loop.unroll.full")
                loop.unroll = UNROLL_WHOLLY;
        }
    }
};

// Whether `value` is `counter` with something added, on every path through the loop.
inline bool steps_from(Value value, Value counter, const Loop &loop, std::set<Value> &visited)
{
    if (value == counter)
        return true;
    if (!LLVMIsAInstruction(value) || !loop.blocks.count(LLVMGetInstructionParent(value)))
        return false;
    const int opcode = LLVMGetInstructionOpcode(value);
    auto operand_steps = [&](int i) {
        return steps_from(LLVMGetOperand(value, unsigned(i)), counter, loop, visited);
    };
    if (opcode == PHI && LLVMGetInstructionParent(value) != loop.header) {
        if (!visited.insert(value).second)
            return true;
        for (int i = 0; i < LLVMGetNumOperands(value); i++)
            if (!operand_steps(i))
                return false;
        return true;
    }
    if (opcode == ADD)
        return operand_steps(0) || operand_steps(1);
    return (opcode == SUBTRACT || opcode == ELEMENT_ADDRESS || opcode == BIT_CAST ||
            opcode == TRUNCATE || opcode == ZERO_EXTEND || opcode == SIGN_EXTEND) &&
           operand_steps(0);
}

// Whether a phi in the loop's header is an integer or a pointer that grows with each trip.
inline bool is_counter(Value phi, const Loop &loop)
{
    std::set<Value> visited;
    for (unsigned i = 0; i < unsigned(LLVMGetNumOperands(phi)); i++)
        if (loop.blocks.count(LLVMGetIncomingBlock(phi, i)) &&
            !steps_from(LLVMGetOperand(phi, i), phi, loop, visited))
            return false;
    return true;
}

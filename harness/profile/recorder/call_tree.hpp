// The kernel's instructions, as if every function were inlined: a node for each instruction in each
// place that its function is called from. Nodes are made as the work-items reach them.
#pragma once

#include "harness/profile/recorder/loops.hpp"
#include "harness/profile/recorder/record_writer.hpp"

#include <deque>
#include <unordered_map>

enum class Role {
    PLAIN,
    ENTERS,
    PRODUCT,
    BARRIER,
    ATOMIC,
    COPY,
    STRIDED_COPY
};

struct Frame;

// An instruction, a parameter or a constant.
struct Node {
    Value value = nullptr;
    Frame *frame = nullptr, *callee = nullptr;
    int opcode = 0; // 0 until an instruction is first reached
    Role role = Role::PLAIN;
    uint32_t line = 0;
    std::vector<Node *> operands;
    Node *pointer = nullptr; // the operand that it loads from or stores to
    Node *next = nullptr;    // what ran after it last time

    // Of the first instruction of a block.
    bool starts_block = false, joins = false;
    const Loop *heads = nullptr;

    // What its value is computed from, as the record's `depends` has it.
    uint64_t depends = 0;
    uint64_t obscured = 0; // the loops whose counters reach it through a division at run time
    Value array = nullptr; // the variable or argument that a pointer leads into

    // The recorder's own notes.
    bool is_noted = false, is_counter = false, is_exit_test = false, loads_floats = false;
    int site = NO_SITE, store_site = NO_SITE, copy_site = NO_SITE, loop_site = NO_SITE;
    int64_t last = 0; // a counter's value, or the gap between a test's sides, one trip ago

    bool is_division() const
    {
        return opcode == UNSIGNED_DIVIDE || opcode == SIGNED_DIVIDE ||
               opcode == UNSIGNED_REMAINDER || opcode == SIGNED_REMAINDER;
    }

    void inherit()
    {
        for (const Node *source : operands) {
            depends |= source->depends;
            obscured |= source->obscured;
            array = array || opcode == LOAD ? array : source->array;
        }
        if (is_division() && (depends & DEPENDS_AT_RUN_TIME))
            obscured |= depends & ~DEPENDS_AT_RUN_TIME;
    }
};

struct Frame {
    std::unordered_map<Value, Node> nodes;
};

class CallTree
{
  public:
    CallTree() : frames(1)
    {
    }

    // The node of the instruction that a work-item is about to run. `previous` ran before it, or is
    // null if this is the item's first.
    Node *reach(Node *previous, Value instruction)
    {
        if (!previous)
            calls.clear();
        else if (previous->role == Role::ENTERS)
            call_enter(previous);
        else if (previous->opcode == RETURN && !calls.empty()) {
            calls.back()->depends |= previous->depends;
            calls.pop_back();
        }
        Frame &frame = calls.empty() ? frames[0] : *calls.back()->callee;
        Node *next = previous ? previous->next : nullptr;
        if (!next || next->value != instruction || next->frame != &frame)
            next = node_at(frame, instruction);
        if (!next->opcode)
            describe(*next);
        if (previous)
            previous->next = next;
        return next;
    }

  private:
    std::deque<Frame> frames;
    std::map<Value, Loops> loops; // of each function
    std::vector<Node *> calls;
    uint32_t last_line = 0;

    static Node *node_at(Frame &frame, Value value)
    {
        Node &found = frame.nodes[value];
        if (!found.value) {
            found.value = value;
            found.frame = &frame;
            while (LLVMIsAConstantExpr(value))
                value = operand_of(value, 0);
            if (LLVMIsAGlobalVariable(value) || LLVMIsAArgument(value))
                found.array = value;
            if (LLVMIsAArgument(value))
                found.depends = DEPENDS_AT_RUN_TIME;
        }
        return &found;
    }

    void call_enter(Node *call)
    {
        Value callee = LLVMGetCalledValue(call->value);
        for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
            Node *parameter = node_at(*call->callee, LLVMGetParam(callee, i));
            parameter->depends = call->operands[i]->depends;
            parameter->obscured = call->operands[i]->obscured;
            parameter->array = call->operands[i]->array;
        }
        calls.push_back(call);
    }

    // The optimiser drops the line of an instruction that it moves or merges. The line that uses
    // its value is then the best guess, or else the last that ran.
    uint32_t line_find(Value instruction)
    {
        for (int depth = 0; instruction && depth < 3; depth++) {
            if (const unsigned line = LLVMGetDebugLocLine(instruction))
                return last_line = line;
            const void *use = LLVMGetFirstUse(instruction);
            instruction = use ? LLVMGetUser(use) : nullptr;
        }
        return last_line;
    }

    void call_describe(Node &node)
    {
        static const std::pair<const char *, Role> built_ins[] = {
            {"llvm.fmuladd", Role::PRODUCT},
            {"fmaf", Role::PRODUCT},
            {"fmaD", Role::PRODUCT},
            {"madf", Role::PRODUCT},
            {"madD", Role::PRODUCT},
            {"dot", Role::PRODUCT},
            {"barrier", Role::BARRIER},
            {"wait_group_events", Role::BARRIER},
            {"atom", Role::ATOMIC},
            {"async_work_group_copy", Role::COPY},
            {"async_work_group_strided_copy", Role::STRIDED_COPY},
        };
        Value callee = LLVMGetCalledValue(node.value);
        node.operands.pop_back();
        if (LLVMIsAFunction(callee) && LLVMCountBasicBlocks(callee) > 0) {
            node.role = Role::ENTERS;
            node.callee = &frames.emplace_back();
            return;
        }
        // A mangled name is "_Z", a length, the name, and then the types: f for float, D for a
        // vector.
        std::string name = name_of(callee);
        if (starts(name, "_Z"))
            name.erase(0, name.find_first_not_of("0123456789", 2));
        for (const auto &[prefix, role] : built_ins)
            node.role = starts(name, prefix) ? role : node.role;
        if (starts(name, "get_") || starts(name, "vload") || node.role == Role::ATOMIC)
            node.depends = DEPENDS_AT_RUN_TIME;
        if (!node.operands.empty())
            node.pointer = node.role == Role::ATOMIC ? node.operands[0] : node.operands.back();
    }

    void describe(Node &node)
    {
        const Block block = LLVMGetInstructionParent(node.value);
        const Value function = LLVMGetBasicBlockParent(block);
        const Loops &found = loops.try_emplace(function, function).first->second;
        node.opcode = LLVMGetInstructionOpcode(node.value);
        node.line = line_find(node.value);
        node.starts_block = LLVMGetFirstInstruction(block) == node.value;
        node.heads = node.starts_block ? found.headed_by(block) : nullptr;
        node.joins = node.starts_block && !node.heads && found.is_join(block);
        for (int i = 0; i < LLVMGetNumOperands(node.value); i++)
            node.operands.push_back(node_at(*node.frame, operand_of(node.value, i)));
        if (node.opcode == LOAD || (node.opcode == PHI && !found.headed_by(block)))
            node.depends = DEPENDS_AT_RUN_TIME;
        if (node.opcode == LOAD || node.opcode == STORE)
            node.pointer = node.operands.back();
        else if (node.opcode == ALLOCATE)
            node.array = node.value;
        else if (node.opcode == CALL)
            call_describe(node);
    }
};

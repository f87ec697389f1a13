// Steps Oclgrind's work-items through the kernel, one at a time, and records what each does.
#pragma once

#include "harness/profile/recorder/oclgrind.hpp"
#include "harness/profile/recorder/trips.hpp"

class ItemRunner
{
  public:
    RecordWriter writer;

    explicit ItemRunner(const oclgrind::Memory &global) : global(global)
    {
    }

    uint64_t instructions() const
    {
        return trips.instructions;
    }

    void run(oclgrind::WorkItem &next, size_t id)
    {
        item = &next;
        guard = reported_guard = 0;
        trips.item_begin();
        writer.item_begin(id);
        while (next.getState() != oclgrind::WorkItem::FINISHED && writer.is_complete()) {
            node = tree.reach(node, next.getCurrentInstruction());
            instruction_begin(id);
            next.step();
            if (++trips.instructions > INSTRUCTIONS_MOST)
                writer.launch.outcome = RECORD_TOO_LONG;
        }
        node = nullptr;
        writer.item_end();
    }

    void instruction_end(Value instruction, const oclgrind::TypedValue &result)
    {
        if (!node || node->value != instruction)
            return;
        if (node->is_counter)
            const_cast<oclgrind::TypedValue &>(result).setSInt(
                trips.counter_follow(*node, result.getSInt()));
        else if (node->is_exit_test)
            trips.exit_test_follow(*node, operand(0).getSInt() - operand(1).getSInt());
        else if (node->loads_floats)
            zeros_replace(const_cast<oclgrind::TypedValue &>(result));
        else if (node->site != NO_SITE && !site_is_access(&writer.site_at(node->site)))
            arithmetic_count(result);
    }

    void access(site_kind kind, const oclgrind::Memory &memory, size_t address, size_t size)
    {
        if (node && node->pointer && memory.isAddressValid(address, size))
            access_through(*node->pointer, kind, memory, address, size);
    }

  private:
    static constexpr uint64_t INSTRUCTIONS_MOST = 12000000;

    const oclgrind::Memory &global;
    CallTree tree;
    Trips trips{writer};
    const oclgrind::WorkItem *item = nullptr;
    Node *node = nullptr;
    uint32_t guard = 0, reported_guard = 0, guard_count = 0;

    oclgrind::TypedValue operand(int index) const
    {
        return item->getOperand(static_cast<const llvm::Value *>(operand_of(node->value, index)));
    }

    const oclgrind::Memory &memory_of(int pointer) const
    {
        const unsigned space =
            LLVMGetPointerAddressSpace(LLVMTypeOf(operand_of(node->value, pointer)));
        return space == oclgrind::AddrSpaceLocal ? *item->getWorkGroup()->getLocalMemory() : global;
    }

    static bool is_of_floats(Type type)
    {
        const Type element = LLVMGetTypeKind(type) == VECTOR_TYPE ? LLVMGetElementType(type) : type;
        return LLVMGetTypeKind(element) == FLOAT_TYPE;
    }

    // The matrices are never filled here, and a kernel may skip the products of a zero.
    static void zeros_replace(oclgrind::TypedValue &floats)
    {
        for (unsigned i = 0; i < floats.num; i++)
            if (floats.getFloat(i) == 0)
                floats.setFloat(1, i);
    }

    static size_t size_of(Type type)
    {
        return oclgrind::getTypeSize(static_cast<const llvm::Type *>(type));
    }

    int site_add(site_kind kind)
    {
        return writer.site_add(kind, node->line, trips.loop_site());
    }

    void event_add(event_kind kind, int site = 0, size_t value = 0, size_t buffer = 0)
    {
        trips.report();
        writer.event_add(kind, site, value, trips.weight(), buffer);
    }

    // A phi in a loop's header carries floats from trip to trip, or counts the trips.
    void header_phi_note(const Loop &loop)
    {
        const Type type = LLVMTypeOf(node->value);
        const bool is_float = is_of_floats(type);
        if (is_float)
            writer.site_at(trips.loop_site()).bytes += uint32_t(size_of(type));
        node->depends |= is_float ? DEPENDS_AT_RUN_TIME : trips.loop_bit();
        node->is_counter =
            !is_float && LLVMGetTypeKind(type) != VECTOR_TYPE && is_counter(node->value, loop);
    }

    void instruction_note()
    {
        const Loop *loop = trips.loop_around(*node);
        node->is_noted = true;
        node->loads_floats = node->opcode == LOAD && is_of_floats(LLVMTypeOf(node->value)) &&
                             LLVMGetPointerAddressSpace(LLVMTypeOf(operand_of(node->value, 0))) !=
                                 oclgrind::AddrSpacePrivate;
        node->is_exit_test = loop && loop->exit_tests.count(node->value);
        if (node->opcode == PHI && loop && loop->header == LLVMGetInstructionParent(node->value))
            header_phi_note(*loop);
        else if (node->role == Role::PRODUCT)
            node->site = site_add(SITE_FMA);
        else if (node->opcode == FLOAT_MULTIPLY)
            node->site = site_add(SITE_MULTIPLY);
        else if (node->opcode == FLOAT_ADD || node->opcode == FLOAT_SUBTRACT)
            node->site = site_add(SITE_ADD);
        else if (node->opcode == COMPARE && !node->is_exit_test)
            node->site = site_add(SITE_TEST);
        else if (node->is_division())
            node->site = site_add(SITE_DIVISION);
    }

    void instruction_begin(size_t id)
    {
        if (node->starts_block)
            trips.block_enter(*node);
        if (node->joins)
            guard = 0;
        if (!node->is_noted)
            instruction_note();
        node->inherit();
        if (node->opcode == BRANCH) {
            branch_follow();
        } else if (node->role == Role::BARRIER) {
            trips.barriers++;
            event_add(EVENT_BARRIER);
        } else if (node->role == Role::ATOMIC) {
            access(SITE_ATOMIC, memory_of(0), operand(0).getPointer(), sizeof(float));
        } else if (node->role == Role::COPY || node->role == Role::STRIDED_COPY) {
            copy_record(id);
        }
    }

    void branch_follow()
    {
        if (node->operands.size() < 2 || !(node->operands[0]->depends & DEPENDS_AT_RUN_TIME))
            return;
        const Loop *loop = trips.loop_around(*node);
        for (unsigned way = 0; loop && way < 2; way++)
            if (!loop->blocks.count(LLVMGetSuccessor(node->value, way)))
                return;
        guard = ++guard_count;
    }

    void arithmetic_count(const oclgrind::TypedValue &result)
    {
        record_site &site = writer.site_at(node->site);
        const unsigned count = site.kind == SITE_FMA ? operand(0).num : result.num; // as for dot()
        if (site.kind == SITE_FMA || site.kind == SITE_MULTIPLY)
            writer.products += count;
        site.depends |= site.kind == SITE_DIVISION ? node->operands[1]->depends : node->depends;
        writer.runs[size_t(node->site)] += trips.weight() * count;
    }

    static void array_describe(Value array, record_site &site)
    {
        const bool is_variable = LLVMIsAGlobalVariable(array);
        if (is_variable)
            site.array_alignment = uint16_t(LLVMGetAlignment(array));
        const std::string name = name_of(array); // a local array's is KERNEL.NAME
        const size_t from = is_variable ? name.find('.') + 1 : 0;
        name.substr(from, name.find('.', from) - from).copy(site.name, sizeof site.name - 1);
    }

    void access_through(const Node &pointer, site_kind kind, const oclgrind::Memory &memory,
                        size_t address, size_t size)
    {
        const bool is_private = memory.getAddressSpace() == oclgrind::AddrSpacePrivate;
        const bool is_local = memory.getAddressSpace() == oclgrind::AddrSpaceLocal;
        int &index = kind == SITE_STORE ? node->store_site : node->site;
        if (index == NO_SITE) {
            record_site &site = writer.site_at(index = site_add(kind));
            site.space = is_private ? SITE_PRIVATE : is_local ? SITE_LOCAL : SITE_GLOBAL;
            site.bytes = uint32_t(is_private ? memory.getBuffer(address)->size : size);
            site.array = uint8_t(memory.extractBuffer(address));
            if (node->opcode == LOAD || node->opcode == STORE)
                site.alignment = uint16_t(LLVMGetAlignment(node->value));
            if (pointer.array)
                array_describe(pointer.array, site);
        }
        writer.site_at(index).depends |= pointer.depends;
        const size_t words = (size + sizeof(float) - 1) / sizeof(float);
        writer.runs[size_t(index)] += trips.weight() * double(is_private ? words : 1);
        if (is_private)
            return;
        const uint32_t wanted_guard = guard + trips.trips_hash(pointer.obscured);
        if (reported_guard != wanted_guard)
            event_add(EVENT_GUARD, 0, reported_guard = wanted_guard);
        event_add(EVENT_ACCESS, index, memory.extractOffset(address),
                  memory.extractBuffer(address));
    }

    // A group's copy is recorded as a GPU makes it: the items take the elements in turn.
    void copy_record(size_t id)
    {
        if (node->copy_site == NO_SITE)
            node->copy_site = site_add(SITE_GROUP_COPY);
        writer.runs[size_t(node->copy_site)] += trips.weight();
        const oclgrind::Size3 sides = item->getWorkGroup()->getGroupSize();
        const size_t size = size_of(LLVMGetElementType(LLVMTypeOf(operand_of(node->value, 0))));
        const size_t stride = node->role == Role::STRIDED_COPY ? operand(3).getUInt() : 1;
        for (size_t i = id; i < operand(2).getUInt() && writer.is_complete();
             i += sides.x * sides.y * sides.z)
            for (int pointer : {1, 0}) {
                const oclgrind::Memory &memory = memory_of(pointer);
                const size_t address =
                    operand(pointer).getPointer() + i * size * (&memory == &global ? stride : 1);
                access_through(*node->operands[size_t(pointer)], pointer ? SITE_LOAD : SITE_STORE,
                               memory, address, size);
                if (pointer)
                    event_add(EVENT_WAIT);
            }
    }
};

// An Oclgrind plugin that writes the record (record_format.h) of each launch that starts while
// GEMMGRADE_RECORD names a file. Such a launch computes nothing, and needs OCLGRIND_QUICK=1.
//
// It steps through a few warps of the first work-group, one work-item at a time, with barriers
// turned off: a product's addresses do not depend on its data. In a long loop it runs a window of
// trips, and then moves the loop's counters on to their last values. So a launch at its timed shape
// costs no more than a small one.
#include "harness/profile/recorder/loops.hpp"

#include <oclgrind/Context.h>
#include <oclgrind/KernelInvocation.h>
#include <oclgrind/Memory.h>
#include <oclgrind/Plugin.h>
#include <oclgrind/WorkGroup.h>
#include <oclgrind/WorkItem.h>

#include <algorithm>
#include <deque>

using namespace oclgrind;

namespace
{

// In instructions: no further warp is begun after the first, and a launch is given up at the
// second.
constexpr uint64_t ENOUGH = 250000, TOO_MANY = 12000000;
constexpr size_t EVENTS_MOST = RECORD_BYTES_MOST / 2 / sizeof(record_event);
constexpr int NO_SITE = -1;

enum class Role {
    PLAIN,
    ENTERS,
    BARRIER,
    ATOMIC,
    COPY,
    STRIDED_COPY
};

// An instruction or a parameter, in one place of the call tree.
struct Node {
    Value value = nullptr;
    int opcode = 0;
    Role role = Role::PLAIN;
    std::vector<Node *> operands;
    Node *next = nullptr; // what ran after it last time
    bool described = false, starts_block = false, joins = false, is_counter = false,
         is_exit_test = false;
    uint64_t depends = 0, own_depends = 0;
    Value array = nullptr; // the variable or argument that a pointer leads into
    Node *pointer = nullptr;
    int site = NO_SITE, store_site = NO_SITE;
    const Loop *heads = nullptr;
    int loop_site = NO_SITE;
    struct Frame *frame = nullptr, *callee = nullptr;
    int64_t last = 0; // a counter's value, or the gap between a test's sides, one trip ago
};

struct Frame {
    const Loops *loops = nullptr;
    std::unordered_map<Value, Node> nodes;
};

// A loop that the work-item is in.
struct Running {
    const Node *head;
    uint32_t trip = 0, reported = UINT32_MAX;
    uint64_t began = 0, barriers = 0;
    int64_t end = INT64_MAX; // the trip at which the first of its tests will end it
    // While a window is open, each of its trips stands for `weight`.
    const Node *window_test = nullptr;
    int64_t window_left = 0, skip = 0, jump = 0;
    double weight = 1;
};

Value operand_of(Value value, int index)
{
    return LLVMGetOperand(value, unsigned(index));
}

std::string name_of(Value value)
{
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    return std::string(name, length);
}

bool starts(const std::string &text, const char *prefix)
{
    return text.rfind(prefix, 0) == 0;
}

class Recorder : public Plugin
{
  public:
    using Plugin::Plugin;
    bool isThreadSafe() const override
    {
        return false;
    }

    void kernelBegin(const KernelInvocation *invocation) override
    {
        path = getenv("GEMMGRADE_RECORD");
        launch = record_launch{};
        memcpy(launch.magic, RECORD_MAGIC, sizeof launch.magic);
        for (unsigned i = 0; i < 3; i++) {
            launch.group_size[i] = uint32_t(invocation->getLocalSize()[i]);
            launch.group_count[i] = uint32_t(invocation->getNumGroups()[i]);
        }
        sites.clear();
        events.clear();
        loops.clear();
        frames.assign(1, Frame{});
        executed = 0;
    }

    void workGroupBegin(const WorkGroup *begun) override
    {
        if (!path)
            return;
        WorkGroup &group = *const_cast<WorkGroup *>(begun);
        const Block entry = group.getWorkItem(Size3(0, 0, 0))->getCurrentBlock();
        if (starts(name_of(LLVMGetBasicBlockParent(entry)), "gemmgrade_")) {
            path = nullptr; // the harness's own kernels, which make the plan, must really run
            return;
        }
        const Size3 size = group.getGroupSize();
        items = size.x * size.y * size.z;
        if (group.getGroupID() == Size3(0, 0, 0)) {
            launch.local_bytes = uint32_t(group.getLocalMemory()->getTotalAllocated());
            const size_t warps = (items + WARP_LANES - 1) / WARP_LANES;
            for (size_t i = 0; i < warps && (i < 2 || executed < ENOUGH); i++) {
                const size_t first = (i % 2 ? warps - 1 - i / 2 : i / 2) * WARP_LANES;
                for (size_t id = first; id < std::min(items, first + WARP_LANES); id++)
                    item_run(*group.getWorkItem(Size3(id, size)), id);
            }
        } else {
            const size_t kept = events.size();
            const uint32_t outcome = launch.outcome;
            item_run(*group.getWorkItem(Size3(0, 0, 0)), 0);
            launch.last_group_is_idle = products == 0 && launch.outcome == RECORD_COMPLETE;
            launch.outcome = outcome;
            events.resize(kept);
        }
        for (size_t id = 0; id < items; id++)
            group.notifyFinished(group.getWorkItem(Size3(id, size)));
    }

    void kernelEnd(const KernelInvocation *) override
    {
        FILE *file = path ? fopen(path, "ab") : nullptr;
        if (!file)
            return;
        if (launch.outcome != RECORD_COMPLETE)
            events.clear();
        launch.site_count = uint32_t(sites.size());
        launch.event_count = uint32_t(events.size());
        // The reader notices a record that was cut short.
        fwrite(&launch, sizeof launch, 1, file);
        fwrite(sites.data(), sizeof(record_site), sites.size(), file);
        fwrite(events.data(), sizeof(record_event), events.size(), file);
        fclose(file);
    }

    void log(MessageType type, const char *) override
    {
        if (type == ERROR)
            launch.outcome = RECORD_FAULT;
    }

    // Oclgrind does not know which work-item is being stepped, so it names the group.
    void memoryLoad(const Memory *memory, const WorkGroup *, size_t address, size_t size) override
    {
        access(SITE_LOAD, *memory, address, size);
    }

    void memoryStore(const Memory *memory, const WorkGroup *, size_t address, size_t size,
                     const uint8_t *) override
    {
        access(SITE_STORE, *memory, address, size);
    }

    void instructionExecuted(const WorkItem *item, const llvm::Instruction *instruction,
                             const TypedValue &result) override
    {
        if (!node || node->value != instruction)
            return;
        if (node->opcode == PHI && node->own_depends != DEPENDS_AT_RUN_TIME)
            phi_follow(result);
        else if (node->is_exit_test)
            exit_test_follow(*item);
        if (node->site != NO_SITE && sites[size_t(node->site)].kind >= SITE_FMA)
            arithmetic_count(*item, result);
    }

  private:
    const char *path = nullptr;
    record_launch launch{};
    std::vector<record_site> sites;
    std::vector<record_event> events;
    std::map<Value, Loops> loops;
    std::deque<Frame> frames;
    uint64_t executed = 0;
    size_t items = 0;

    // The work-item that is running.
    Node *node = nullptr;
    std::vector<Running> running;
    std::vector<double> totals, entries;
    double weight = 1;
    uint32_t products = 0, last_line = 0;
    uint64_t barriers = 0;
    uint32_t guard = 0, reported_guard = 0, guards = 0;

    // ---- Sites ----

    // The optimiser drops the line of an instruction that it moves or merges. The line that uses
    // its value is then the best guess, or else the last that ran.
    uint32_t line_of(Value instruction) const
    {
        for (int depth = 0; instruction && depth < 3; depth++) {
            if (const unsigned line = LLVMGetDebugLocLine(instruction))
                return line;
            const void *use = LLVMGetFirstUse(instruction);
            instruction = use ? LLVMGetUser(use) : nullptr;
        }
        return last_line;
    }

    int site_add(site_kind kind)
    {
        if (sites.size() == RECORD_SITES_MOST) {
            launch.outcome = RECORD_TOO_LONG;
            return 0;
        }
        record_site site{};
        site.kind = uint8_t(kind);
        site.line = line_of(node->value);
        site.loop = uint16_t(running.empty() ? 0 : running.back().head->loop_site + 1);
        // The arithmetic of one line is counted together, however far it was unrolled.
        const bool shared = kind == SITE_FMA || kind == SITE_MULTIPLY || kind == SITE_ADD;
        for (size_t i = 0; shared && i < sites.size(); i++)
            if (sites[i].kind == kind && sites[i].line == site.line && sites[i].loop == site.loop)
                return int(i);
        sites.push_back(site);
        totals.resize(sites.size());
        entries.resize(sites.size());
        return int(sites.size() - 1);
    }

    Node *node_at(Frame &frame, Value value)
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

    void call_describe()
    {
        Value callee = LLVMGetCalledValue(node->value);
        std::string name = name_of(callee);
        if (starts(name, "_Z"))
            name.erase(0, name.find_first_not_of("0123456789", 2));
        node->operands.pop_back();
        if (LLVMIsAFunction(callee) && LLVMCountBasicBlocks(callee) > 0) {
            node->role = Role::ENTERS;
            node->callee = &frames.emplace_back();
        } else if (starts(name, "llvm.fmuladd") || starts(name, "fmaf") || starts(name, "madf") ||
                   starts(name, "fmaD") || starts(name, "madD") || starts(name, "dot"))
            node->site = site_add(SITE_FMA);
        else if (starts(name, "barrier") || starts(name, "work_group_barrier") ||
                 starts(name, "wait_group_events"))
            node->role = Role::BARRIER;
        else if (starts(name, "async_work_group_"))
            node->role = starts(name, "async_work_group_copy") ? Role::COPY : Role::STRIDED_COPY;
        else if (starts(name, "atom"))
            node->role = Role::ATOMIC;
        if (starts(name, "get_") || starts(name, "vload") || node->role == Role::ATOMIC)
            node->own_depends = DEPENDS_AT_RUN_TIME;
        if (!node->operands.empty())
            node->pointer = node->role == Role::ATOMIC ? node->operands[0] : node->operands.back();
    }

    // Learns what an instruction is, the first time that it runs.
    void describe()
    {
        node->described = true;
        if (const unsigned line = LLVMGetDebugLocLine(node->value))
            last_line = line;
        node->opcode = LLVMGetInstructionOpcode(node->value);
        for (int i = 0; i < LLVMGetNumOperands(node->value); i++)
            node->operands.push_back(node_at(*node->frame, operand_of(node->value, i)));
        const Node *head = running.empty() ? nullptr : running.back().head;
        switch (node->opcode) {
        case PHI:
            node->own_depends = DEPENDS_AT_RUN_TIME;
            if (head && head->heads->header == LLVMGetInstructionParent(node->value))
                header_phi_describe(*head);
            break;
        case LOAD:
            node->own_depends = DEPENDS_AT_RUN_TIME;
            node->pointer = node->operands[0];
            break;
        case STORE:
            node->pointer = node->operands[1];
            break;
        case ALLOCATE:
            node->array = node->value;
            break;
        case CALL:
            call_describe();
            break;
        case FLOAT_MULTIPLY:
            node->site = site_add(SITE_MULTIPLY);
            break;
        case FLOAT_ADD:
        case FLOAT_SUBTRACT:
            node->site = site_add(SITE_ADD);
            break;
        case COMPARE:
            node->is_exit_test = head && head->heads->exit_tests.count(node->value);
            if (!node->is_exit_test)
                node->site = site_add(SITE_TEST);
            break;
        case UNSIGNED_DIVIDE:
        case SIGNED_DIVIDE:
        case UNSIGNED_REMAINDER:
        case SIGNED_REMAINDER:
            node->site = site_add(SITE_DIVISION);
            break;
        default:
            break;
        }
    }

    void header_phi_describe(const Node &head)
    {
        record_site &loop = sites[size_t(head.loop_site)];
        Type type = LLVMTypeOf(node->value);
        Type element = LLVMGetTypeKind(type) == VECTOR_TYPE ? LLVMGetElementType(type) : type;
        if (LLVMGetTypeKind(element) == FLOAT_TYPE)
            loop.bytes += getTypeSize(static_cast<const llvm::Type *>(type));
        else if (type == element) {
            node->own_depends = uint64_t(1) << std::min<size_t>(running.size() - 1, 63);
            node->is_counter = is_counter(node->value, *head.heads);
        }
    }

    // ---- Events ----

    void event_push(event_kind kind, int site, size_t value, double times, size_t buffer = 0)
    {
        if (events.size() == EVENTS_MOST)
            launch.outcome = RECORD_TOO_LONG;
        else
            events.push_back({uint8_t(kind), uint8_t(buffer), uint16_t(site), uint32_t(value),
                              products, float(times)});
    }

    void event_add(event_kind kind, int site = 0, size_t value = 0, size_t buffer = 0)
    {
        for (Running &loop : running)
            if (loop.reported != loop.trip)
                event_push(EVENT_TRIP, loop.head->loop_site, loop.reported = loop.trip, weight);
        if (reported_guard != guard)
            event_push(EVENT_GUARD, 0, reported_guard = guard, weight);
        event_push(kind, site, value, weight, buffer);
    }

    void access(site_kind kind, const Memory &memory, size_t address, size_t size,
                const Node *pointer = nullptr)
    {
        if (!node || !memory.isAddressValid(address, size))
            return;
        const unsigned space = memory.getAddressSpace();
        pointer = pointer ? pointer : node->pointer;
        int &index = kind == SITE_STORE ? node->store_site : node->site;
        if (index == NO_SITE) {
            index = site_add(kind);
            record_site &site = sites[size_t(index)];
            site.space = space == AddrSpacePrivate ? SITE_PRIVATE
                         : space == AddrSpaceLocal ? SITE_LOCAL
                                                   : SITE_GLOBAL;
            site.bytes =
                uint32_t(site.space == SITE_PRIVATE ? memory.getBuffer(address)->size : size);
            site.array = uint8_t(memory.extractBuffer(address));
            if (node->opcode == LOAD || node->opcode == STORE)
                site.alignment = uint16_t(LLVMGetAlignment(node->value));
            if (Value array = pointer ? pointer->array : nullptr) {
                if (LLVMIsAGlobalVariable(array))
                    site.array_alignment = uint16_t(LLVMGetAlignment(array));
                const std::string name = name_of(array); // a local array's is KERNEL.NAME
                const size_t from = LLVMIsAGlobalVariable(array) ? name.find('.') + 1 : 0;
                name.substr(from, name.find('.', from) - from)
                    .copy(site.name, sizeof site.name - 1);
            }
        }
        sites[size_t(index)].depends |= pointer ? pointer->depends : 0;
        totals[size_t(index)] +=
            space == AddrSpacePrivate ? weight * double((size + 3) / 4) : weight;
        if (space != AddrSpacePrivate)
            event_add(EVENT_ACCESS, index, memory.extractOffset(address),
                      memory.extractBuffer(address));
    }

    void arithmetic_count(const WorkItem &item, const TypedValue &result)
    {
        record_site &site = sites[size_t(node->site)];
        unsigned count = result.num;
        if (site.kind == SITE_FMA)
            count = operand(item, 0).num; // dot() has one result
        if (site.kind == SITE_FMA || site.kind == SITE_MULTIPLY)
            products += count;
        site.depends |= site.kind == SITE_DIVISION ? node->operands[1]->depends : node->depends;
        totals[size_t(node->site)] += weight * count;
    }

    TypedValue operand(const WorkItem &item, int index) const
    {
        return item.getOperand(static_cast<const llvm::Value *>(operand_of(node->value, index)));
    }

    const Memory &memory_of(const WorkItem &item, int pointer) const
    {
        const Type type = LLVMTypeOf(operand_of(node->value, pointer));
        return LLVMGetPointerAddressSpace(type) == AddrSpaceLocal
                   ? *item.getWorkGroup()->getLocalMemory()
                   : *m_context->getGlobalMemory();
    }

    // A group's copy is recorded as a GPU makes it: the items take the elements in turn.
    void copy_record(const WorkItem &item, size_t id)
    {
        const Type element = LLVMGetElementType(LLVMTypeOf(operand_of(node->value, 0)));
        const size_t size = getTypeSize(static_cast<const llvm::Type *>(element));
        const size_t stride = node->role == Role::STRIDED_COPY ? operand(item, 3).getUInt() : 1;
        const bool inward = memory_of(item, 0).getAddressSpace() == AddrSpaceLocal;
        for (size_t i = id; i < operand(item, 2).getUInt() && !launch.outcome; i += items) {
            access(SITE_LOAD, memory_of(item, 1),
                   operand(item, 1).getPointer() + i * size * (inward ? stride : 1), size,
                   node->operands[1]);
            event_add(EVENT_WAIT);
            access(SITE_STORE, memory_of(item, 0),
                   operand(item, 0).getPointer() + i * size * (inward ? 1 : stride), size,
                   node->operands[0]);
        }
    }

    // ---- Loops ----

    void weight_update()
    {
        weight = 1;
        for (const Running &loop : running)
            weight *= loop.weight;
    }

    void block_enter()
    {
        const Block block = LLVMGetInstructionParent(node->value);
        while (!running.empty() && running.back().head->frame == node->frame &&
               !running.back().head->heads->blocks.count(block))
            running.pop_back();
        weight_update();
        if (node->joins)
            guard = 0;
        if (!node->heads)
            return;
        if (node->loop_site == NO_SITE) {
            node->loop_site = site_add(SITE_LOOP);
            record_site &site = sites[size_t(node->loop_site)];
            site.unroll = node->heads->unroll;
            site.depends = UINT64_MAX;
        }
        const size_t site = size_t(node->loop_site);
        if (running.empty() || running.back().head != node) {
            running.push_back({node, 0, UINT32_MAX, executed, barriers});
            entries[site] += weight;
            return;
        }
        Running &loop = running.back();
        totals[site] += weight;
        loop.jump = loop.window_left == 1 ? loop.skip : 0;
        loop.trip += uint32_t(1 + loop.jump);
    }

    void phi_follow(const TypedValue &result)
    {
        if (!node->is_counter)
            return;
        int64_t value = result.getSInt();
        if (running.back().jump) {
            value += (value - node->last) * running.back().jump;
            const_cast<TypedValue &>(result).setSInt(value);
        }
        node->last = value;
    }

    void exit_test_follow(const WorkItem &item)
    {
        Running &loop = running.back();
        sites[size_t(loop.head->loop_site)].depends &= node->depends;
        const int64_t gap = operand(item, 0).getSInt() - operand(item, 1).getSInt();
        const int64_t slope = gap - node->last;
        node->last = gap;
        if (loop.window_test == node && --loop.window_left == 0) {
            if (loop.weight > 1 && std::abs(slope) <= loop.skip)
                launch.outcome = RECORD_TOO_LONG; // the test did not move with the counters
            loop.weight = 1;
            weight_update();
        }
        if (loop.trip > 0 && slope != 0 && -gap / slope >= 0)
            loop.end = std::min(loop.end, loop.trip + -gap / slope);
        if (!loop.window_test && loop.trip > 0 && slope != 0 &&
            loop.end == loop.trip + -gap / slope)
            window_open(loop);
    }

    // A window is one trip of a loop over tiles. In a tight loop it is long enough, and so placed,
    // as to hold every read of a cache sector and whatever a compiler would join.
    void window_open(Running &loop)
    {
        const uint64_t trip_cost = (executed - loop.began) / loop.trip;
        const bool is_known = !(node->depends & DEPENDS_AT_RUN_TIME);
        if (loop.end <= (is_known ? 256 : 32) && trip_cost < 100 && barriers == loop.barriers)
            return; // a compiler may unroll it wholly
        const bool heavy = barriers > loop.barriers || trip_cost > 4000;
        const int64_t length = heavy ? 1 : loop.end <= 64 ? 4 : 8;
        // A loop that tests at its end runs a trip after the jump, and the last trip is not
        // typical.
        const bool tests_first = LLVMGetInstructionParent(node->value) == loop.head->heads->header;
        const int64_t skip = (loop.end - loop.trip - !tests_first) / length * length - length;
        const bool all_tests_seen = loop.trip > 1 || loop.head->heads->exit_tests.size() == 1;
        if (loop.trip % length != 0 || skip <= 0 || !all_tests_seen)
            return;
        loop.window_test = node;
        loop.window_left = length;
        loop.skip = skip;
        loop.weight = double(length + skip) / double(length);
        weight_update();
    }

    // ---- Work-items ----

    void branch_follow()
    {
        const Node &condition = *node->operands[0];
        if (node->operands.size() > 1 && (condition.depends & DEPENDS_AT_RUN_TIME)) {
            const Loop *loop = running.empty() ? nullptr : running.back().head->heads;
            bool leaves = false;
            for (unsigned i = 0; loop && running.back().head->frame == node->frame && i < 2; i++)
                leaves |= !loop->blocks.count(LLVMGetSuccessor(node->value, i));
            guard = leaves ? guard : ++guards;
        }
    }

    Node *node_next(Frame &frame, Value instruction)
    {
        if (node && node->next && node->next->value == instruction && node->next->frame == &frame)
            return node->next;
        Node *next = node_at(frame, instruction);
        if (!next->described) {
            const Block block = LLVMGetInstructionParent(instruction);
            const Value function = LLVMGetBasicBlockParent(block);
            frame.loops = &loops.try_emplace(function, function).first->second;
            next->starts_block = LLVMGetFirstInstruction(block) == instruction;
            next->heads = next->starts_block ? frame.loops->headed_by(block) : nullptr;
            next->joins = next->starts_block && !next->heads && frame.loops->is_join(block);
        }
        if (node)
            node->next = next;
        return next;
    }

    void call_enter()
    {
        Value callee = LLVMGetCalledValue(node->value);
        for (unsigned i = 0; i < LLVMCountParams(callee); i++) {
            Node *parameter = node_at(*node->callee, LLVMGetParam(callee, i));
            parameter->depends = node->operands[i]->depends;
            parameter->array = node->operands[i]->array;
        }
    }

    void item_run(WorkItem &item, size_t id)
    {
        std::vector<Node *> calls;
        running.clear();
        totals.assign(sites.size(), 0);
        entries.assign(sites.size(), 0);
        products = guard = reported_guard = 0;
        event_push(EVENT_ITEM, 0, id, weight = 1);
        while (item.getState() != WorkItem::FINISHED && launch.outcome == RECORD_COMPLETE) {
            node = node_next(calls.empty() ? frames[0] : *calls.back()->callee,
                             item.getCurrentInstruction());
            if (node->starts_block)
                block_enter();
            if (!node->described)
                describe();
            node->depends |= node->own_depends;
            for (const Node *source : node->operands) {
                node->depends |= source->depends;
                node->array = node->array || node->opcode == LOAD ? node->array : source->array;
            }
            if (node->opcode == BRANCH)
                branch_follow();
            else if (node->role == Role::BARRIER)
                barriers++, event_add(EVENT_BARRIER);
            else if (node->role == Role::ATOMIC)
                access(SITE_ATOMIC, memory_of(item, 0), operand(item, 0).getPointer(), 4);
            else if (node->role == Role::COPY || node->role == Role::STRIDED_COPY)
                copy_record(item, id);
            item.step();
            if (node->role == Role::ENTERS)
                call_enter(), calls.push_back(node);
            else if (node->opcode == RETURN && !calls.empty()) {
                calls.back()->depends |= node->depends;
                calls.pop_back();
            }
            if (++executed > TOO_MANY)
                launch.outcome = RECORD_TOO_LONG;
        }
        node = nullptr;
        for (size_t site = 0; site < sites.size(); site++)
            if (totals[site] > 0 || entries[site] > 0)
                event_push(EVENT_TOTAL, int(site), size_t(entries[site] + 0.5), totals[site]);
    }
};

void do_nothing(WorkItem *, const llvm::CallInst *, const std::string &, const std::string &,
                TypedValue &, void *)
{
}

std::map<Context *, std::unique_ptr<Recorder>> recorders;

} // namespace

extern "C" bool initializePlugins(Context *context)
{
    for (const char *name : {"barrier", "work_group_barrier", "wait_group_events", "printf",
                             "async_work_group_copy", "async_work_group_strided_copy"})
        workItemBuiltins[name] = BuiltinFunction(do_nothing, nullptr);
    recorders[context] = std::make_unique<Recorder>(context);
    context->registerPlugin(recorders[context].get());
    return true;
}

extern "C" void releasePlugins(Context *context)
{
    context->unregisterPlugin(recorders[context].get());
    recorders.erase(context);
}

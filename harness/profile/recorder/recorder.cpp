// An Oclgrind plugin that writes the record (record_format.h) of each launch to the file that
// GEMMGRADE_RECORD names. Such a launch computes nothing, and needs OCLGRIND_QUICK=1.
//
// It runs a few warps of the first work-group, one work-item at a time, with barriers turned off: a
// product's addresses do not depend on its data.
#include "harness/profile/recorder/built_ins.hpp"
#include "harness/profile/recorder/item_runner.hpp"

using namespace oclgrind;

namespace
{

// After two warps, no more are begun once this many instructions have run.
constexpr uint64_t ENOUGH = 250000;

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
        if (!path)
            return;
        runner = std::make_unique<ItemRunner>(*m_context->getGlobalMemory());
        record_launch &launch = runner->writer.launch;
        memcpy(launch.magic, RECORD_MAGIC, sizeof launch.magic);
        for (unsigned i = 0; i < 3; i++) {
            launch.group_size[i] = uint32_t(invocation->getLocalSize()[i]);
            launch.group_count[i] = uint32_t(invocation->getNumGroups()[i]);
        }
    }

    void workGroupBegin(const WorkGroup *begun) override
    {
        WorkGroup &group = *const_cast<WorkGroup *>(begun);
        const Block entry = group.getWorkItem(Size3(0, 0, 0))->getCurrentBlock();
        if (starts(name_of(LLVMGetBasicBlockParent(entry)), "gemmgrade_"))
            runner.reset(); // the harness's own kernels, which make the plan, must really run
        if (!runner)
            return;
        const Size3 size = group.getGroupSize();
        const size_t items = size.x * size.y * size.z;
        if (group.getGroupID() == Size3(0, 0, 0))
            first_group_record(group, items);
        else
            last_group_probe(group);
        for (size_t id = 0; id < items; id++)
            group.notifyFinished(group.getWorkItem(Size3(id, size)));
    }

    void kernelEnd(const KernelInvocation *) override
    {
        if (runner)
            runner->writer.write(path);
        runner.reset();
    }

    void log(MessageType type, const char *) override
    {
        if (runner && type == ERROR)
            runner->writer.launch.outcome = RECORD_FAULT;
    }

    // Oclgrind does not know which work-item is being stepped, so it names the group.
    void memoryLoad(const Memory *memory, const WorkGroup *, size_t address, size_t size) override
    {
        if (runner)
            runner->access(SITE_LOAD, *memory, address, size);
    }

    void memoryStore(const Memory *memory, const WorkGroup *, size_t address, size_t size,
                     const uint8_t *) override
    {
        if (runner)
            runner->access(SITE_STORE, *memory, address, size);
    }

    void instructionExecuted(const WorkItem *, const llvm::Instruction *instruction,
                             const TypedValue &result) override
    {
        if (runner)
            runner->instruction_end(instruction, result);
    }

  private:
    const char *path = nullptr;
    std::unique_ptr<ItemRunner> runner;

    // The warps are taken from both ends, since a kernel may give its first or last a special job.
    void first_group_record(WorkGroup &group, size_t items)
    {
        runner->writer.launch.local_bytes = uint32_t(group.getLocalMemory()->getTotalAllocated());
        const size_t warps = (items + WARP_LANES - 1) / WARP_LANES;
        for (size_t i = 0; i < warps && (i < 2 || runner->instructions() < ENOUGH); i++) {
            const size_t first = (i % 2 ? warps - 1 - i / 2 : i / 2) * WARP_LANES;
            for (size_t id = first; id < std::min(items, first + WARP_LANES); id++)
                runner->run(*group.getWorkItem(Size3(id, group.getGroupSize())), id);
        }
    }

    void last_group_probe(WorkGroup &group)
    {
        RecordWriter &writer = runner->writer;
        const size_t event_count = writer.events.size();
        const uint32_t outcome = writer.launch.outcome;
        runner->run(*group.getWorkItem(Size3(0, 0, 0)), 0);
        writer.launch.last_group_is_idle = writer.products == 0 && writer.is_complete();
        writer.launch.outcome = outcome;
        writer.events.resize(event_count);
    }
};

std::map<Context *, std::unique_ptr<Recorder>> recorders;

} // namespace

extern "C" bool initializePlugins(Context *context)
{
    built_ins_change();
    recorders[context] = std::make_unique<Recorder>(context);
    context->registerPlugin(recorders[context].get());
    return true;
}

extern "C" void releasePlugins(Context *context)
{
    context->unregisterPlugin(recorders[context].get());
    recorders.erase(context);
}

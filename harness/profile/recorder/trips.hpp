// Follows a work-item through its loops, and cuts the long ones short.
//
// The gap between the two sides of a loop's test shrinks evenly, which tells when the loop will
// end. A window of trips is then run, each standing for many, and at its end the loop's counters
// are moved on as if the others had been run too. So a launch at its timed shape costs no more than
// a small one.
#pragma once

#include "harness/profile/recorder/call_tree.hpp"

#include <algorithm>
#include <cstdlib>

class Trips
{
  public:
    explicit Trips(RecordWriter &writer) : writer(writer)
    {
    }

    uint64_t instructions = 0, barriers = 0;

    void item_begin()
    {
        running.clear();
        current_weight = 1;
    }

    // How many times what runs now stands for.
    double weight() const
    {
        return current_weight;
    }

    int loop_site() const
    {
        return running.empty() ? NO_SITE : running.back().head->loop_site;
    }

    // The innermost loop, if it is of the same function as this node.
    const Loop *loop_around(const Node &node) const
    {
        const bool is_inside = !running.empty() && running.back().head->frame == node.frame;
        return is_inside ? running.back().head->heads : nullptr;
    }

    uint64_t loop_bit() const
    {
        return uint64_t(1) << std::min<size_t>(running.size() - 1, 63);
    }

    // A number that changes with the trips of the loops that have these bits.
    uint32_t trips_hash(uint64_t bits) const
    {
        uint32_t hash = 0;
        for (size_t depth = 0; bits && depth < running.size(); depth++, bits >>= 1)
            hash = bits & 1 ? (hash + running[depth].trip + 1) * 0x9e3779b1u : hash;
        return hash;
    }

    // Adds an event for each loop that has begun a trip since the last call.
    void report()
    {
        for (Running &loop : running)
            if (loop.reported != loop.trip)
                writer.event_add(EVENT_TRIP, loop.head->loop_site, loop.reported = loop.trip,
                                 weight());
    }

    void block_enter(Node &first)
    {
        const Block block = LLVMGetInstructionParent(first.value);
        while (loop_around(first) && !loop_around(first)->blocks.count(block))
            running.pop_back();
        weight_update();
        if (!first.heads)
            return;
        if (first.loop_site == NO_SITE) {
            first.loop_site = writer.site_add(SITE_LOOP, first.line, loop_site());
            writer.site_at(first.loop_site).unroll = first.heads->unroll;
            writer.site_at(first.loop_site).depends = UINT64_MAX;
        }
        if (running.empty() || running.back().head != &first) {
            running.push_back({&first, instructions, barriers});
            writer.entries[size_t(first.loop_site)] += weight();
            return;
        }
        Running &loop = running.back();
        writer.runs[size_t(first.loop_site)] += weight();
        loop.jump = loop.window_left == 1 ? loop.skip : 0;
        loop.trip += uint32_t(1 + loop.jump);
    }

    // Returns the value that the counter is to have in this trip.
    int64_t counter_follow(Node &counter, int64_t value)
    {
        return counter.last = value + (value - counter.last) * running.back().jump;
    }

    void exit_test_follow(Node &test, int64_t gap)
    {
        Running &loop = running.back();
        writer.site_at(loop.head->loop_site).depends &= test.depends;
        const int64_t slope = gap - test.last;
        test.last = gap;
        if (loop.window_test == &test && --loop.window_left == 0) {
            if (std::abs(slope) <= loop.skip)
                writer.launch.outcome = RECORD_TOO_LONG; // the test did not move with the counters
            loop.weight = 1;
            weight_update();
        }
        if (loop.window_test || loop.trip == 0 || slope == 0 || -gap / slope < 0)
            return;
        const int64_t end = loop.trip + -gap / slope;
        loop.end = std::min(loop.end, end);
        if (loop.end == end)
            window_open(loop, test);
    }

  private:
    // In instructions for each trip.
    static constexpr uint64_t LIGHT = 100, HEAVY = 4000;

    struct Running {
        const Node *head;
        uint64_t instructions, barriers; // when it was entered
        uint32_t trip = 0, reported = UINT32_MAX;
        int64_t end = INT64_MAX; // the trip at which the first of its tests will end it
        const Node *window_test = nullptr;
        int64_t window_left = 0, skip = 0, jump = 0;
        double weight = 1;
    };

    RecordWriter &writer;
    std::vector<Running> running;
    double current_weight = 1;

    void weight_update()
    {
        current_weight = 1;
        for (const Running &loop : running)
            current_weight *= loop.weight;
    }

    // A window is one trip of a loop over tiles. In a tight loop it is long enough, and so placed,
    // as to hold every read of a cache sector and whatever a compiler would join.
    void window_open(Running &loop, const Node &test)
    {
        const uint64_t trip_cost = (instructions - loop.instructions) / loop.trip;
        const bool is_heavy = barriers > loop.barriers || trip_cost > HEAVY;
        const bool is_known = !(test.depends & DEPENDS_AT_RUN_TIME);
        if (!is_heavy && trip_cost < LIGHT && loop.end <= (is_known ? 256 : 32))
            return; // a compiler may unroll it wholly
        const int64_t length = is_heavy ? 1 : loop.end <= 64 ? 4 : 8;
        // A loop that tests at its end runs a trip after the jump, and the last trip is not
        // typical.
        const bool tests_first = LLVMGetInstructionParent(test.value) == loop.head->heads->header;
        const int64_t skip = (loop.end - loop.trip - !tests_first) / length * length - length;
        const bool all_tests_seen = loop.trip > 1 || loop.head->heads->exit_tests.size() == 1;
        if (loop.trip % length != 0 || skip <= 0 || !all_tests_seen)
            return;
        loop.window_test = &test;
        loop.window_left = length;
        loop.skip = skip;
        loop.weight = double(length + skip) / double(length);
        weight_update();
    }
};

// Collects the record of one launch, and writes it out.
#pragma once

#include "harness/profile/record_format.h"

#include <cmath>
#include <cstdio>
#include <vector>

constexpr int NO_SITE = -1;

struct RecordWriter {
    record_launch launch{};
    std::vector<record_site> sites;
    std::vector<record_event> events;

    // Of the work-item that is running.
    std::vector<double> runs, entries;
    uint32_t products = 0;

    bool is_complete() const
    {
        return launch.outcome == RECORD_COMPLETE;
    }

    record_site &site_at(int index)
    {
        return sites[size_t(index)];
    }

    // `loop` is the site of the loop around it, or NO_SITE.
    int site_add(site_kind kind, uint32_t line, int loop)
    {
        record_site site{};
        site.kind = uint8_t(kind);
        site.line = line;
        site.loop = uint16_t(loop + 1);
        // The arithmetic of one line is counted together, however far it was unrolled.
        const bool is_shared = kind == SITE_FMA || kind == SITE_MULTIPLY || kind == SITE_ADD;
        for (size_t i = 0; is_shared && i < sites.size(); i++)
            if (sites[i].kind == kind && sites[i].line == line && sites[i].loop == site.loop)
                return int(i);
        sites.push_back(site);
        runs.resize(sites.size());
        entries.resize(sites.size());
        if (sites.size() >= RECORD_SITES_MOST)
            launch.outcome = RECORD_TOO_LONG;
        return int(sites.size() - 1);
    }

    void event_add(event_kind kind, int site, size_t value, double weight, size_t buffer = 0)
    {
        const size_t room = RECORD_BYTES_MOST - (RECORD_SITES_MOST + 1) * sizeof(record_site);
        if (events.size() >= room / sizeof(record_event))
            launch.outcome = RECORD_TOO_LONG;
        else
            events.push_back({uint8_t(kind), uint8_t(buffer), uint16_t(site), uint32_t(value),
                              products, float(weight)});
    }

    void item_begin(size_t id)
    {
        runs.assign(sites.size(), 0);
        entries.assign(sites.size(), 0);
        products = 0;
        event_add(EVENT_ITEM, 0, id, 1);
    }

    void item_end()
    {
        for (size_t site = 0; site < sites.size(); site++)
            if (runs[site] > 0 || entries[site] > 0)
                event_add(EVENT_TOTAL, int(site), size_t(std::round(entries[site])), runs[site]);
    }

    // A record that could not be written whole is removed.
    void write(const char *path)
    {
        if (!is_complete()) {
            sites.clear();
            events.clear();
        }
        launch.site_count = uint32_t(sites.size());
        launch.event_count = uint32_t(events.size());
        FILE *file = fopen(path, "ab");
        if (!file)
            return;
        const bool written =
            fwrite(&launch, sizeof launch, 1, file) == 1 &&
            fwrite(sites.data(), sizeof(record_site), sites.size(), file) == sites.size() &&
            fwrite(events.data(), sizeof(record_event), events.size(), file) == events.size();
        if (fclose(file) != 0 || !written)
            (void)remove(path);
    }
};

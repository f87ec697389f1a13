#include "harness/worker/protocol.h"

#include <string.h>

void address_offer(struct device_addresses *found, const struct device_address *address,
                   enum back_end_id back_end)
{
    size_t i = 0;
    while (i < found->count && strcmp(found->addresses[i].identity, address->identity) != 0)
        i++;
    if (i == DEVICES_MOST)
        return;
    if (i == found->count) {
        found->addresses[found->count++] = *address;
        found->addresses[i].device.index = (int)i;
    }
    found->addresses[i].known_to |= 1U << back_end;
}

const struct device_address *address_choose(const struct device_addresses *found,
                                            const char *wanted, struct device_list *list,
                                            struct error *error)
{
    list->count = found->count;
    for (size_t i = 0; i < found->count; i++)
        list->devices[i] = found->addresses[i].device;
    const struct device *chosen = device_choose(list, wanted, error);
    return chosen ? &found->addresses[chosen->index] : NULL;
}

bool reply_is_well_formed(const struct worker_reply *reply)
{
    return reply->status < REPLY_STATUS_COUNT && reply->payload_length <= PAYLOAD_LARGEST;
}

bool payload_read(const struct buffer *payload, void *out, size_t size)
{
    if (payload->length != size)
        return false;
    memcpy(out, buffer_text(payload), size);
    return true;
}

static void text_tame(char *text, size_t size)
{
    text[size - 1] = '\0';
    text_make_safe_line(text);
}

bool payload_read_report(const struct buffer *payload, struct worker_report *report)
{
    if (!payload_read(payload, report, sizeof *report))
        return false;
    text_tame(report->summary, sizeof report->summary);
    return (unsigned)report->kind < FINDING_KIND_COUNT &&
           (unsigned)report->verdict < VERDICT_COUNT && report->verdict != VERDICT_PASSED &&
           report->verdict != VERDICT_SYSTEM_ERROR && report->verdict != VERDICT_MISSING;
}

bool payload_read_signature(const struct buffer *payload, struct signature *signature)
{
    if (!payload_read(payload, signature, sizeof *signature))
        return false;
    signature->found = payload->data[offsetof(struct signature, found)] != 0;
    text_tame(signature->kernels, sizeof signature->kernels);
    for (size_t i = 0; i < PARAMETERS_MOST; i++) {
        struct parameter *parameter = &signature->parameters[i];
        text_tame(parameter->name, sizeof parameter->name);
        text_tame(parameter->type, sizeof parameter->type);
        if ((unsigned)parameter->space >= SPACE_COUNT)
            return false;
    }
    for (int i = 0; i < 3; i++)
        if (signature->required_local[i] > SHAPE_LONGEST_SIDE)
            return false;
    return true;
}

#include "harness/worker/cuda/program.h"

#include "harness/base/text.h"
#include "harness/worker/cuda/site_lines.h"

#include <string.h>

bool program_build(struct cuda_program *program, const struct buffer *text, struct buffer *log,
                   struct error *error)
{
    program->known_count = 0;
    return toolchain_build(&program->build, buffer_text(text), &program->products, log,
                           &program->fault, error);
}

bool program_check_shared(struct cuda_program *program, size_t bytes, struct error *error)
{
    if (bytes <= SHARED_BYTES_USUAL)
        return true;
    cuda_fault_set(&program->fault, VERDICT_BUILD_ERROR, FINDING_BUILD_FAILED, NULL,
                   "A kernel declares %zu bytes of __shared__ arrays, and a GPU allows %zu. Make "
                   "the tiles smaller, or use dynamic shared memory.",
                   bytes, SHARED_BYTES_USUAL);
    return error_submission(error, "too much shared memory");
}

void program_begin_recording(struct cuda_program *program, struct shape shape)
{
    struct host_job *job = program->job;
    text_copy(job->library, sizeof job->library, program->products.library);
    job->shape = shape;
    job->gpu = program->build.gpu;
}

static size_t site_index(const struct cuda_program *program, uint64_t site)
{
    size_t i = 0;
    while (i < program->known_count && program->known_sites[i] != site)
        i++;
    return i;
}

/* Replaces each site with its line. One that cannot be found has none, which loses no verdict. */
static void lines_find(struct cuda_program *program, uint64_t *const *sites, size_t count)
{
    struct error ignored;
    size_t known = program->known_count;
    for (size_t i = 0; i < count && program->known_count < SITES_REMEMBERED; i++)
        if (*sites[i] != 0 && site_index(program, *sites[i]) == program->known_count)
            program->known_sites[program->known_count++] = *sites[i];
    site_lines_find(program->products.library, program->known_sites + known,
                    program->known_count - known, program->known_lines + known, &ignored);
    for (size_t i = 0; i < count; i++) {
        size_t index = site_index(program, *sites[i]);
        *sites[i] = index < program->known_count ? (uint64_t)program->known_lines[index] : 0;
    }
}

bool program_take_record(struct cuda_program *program, struct error *error)
{
    const struct host_recording *recording = &program->job->recording;
    struct cuda_record *record = &program->record;
    uint64_t *sites[PLAN_BUFFERS_MOST + PLAN_STEPS_MOST];
    size_t count = 0;
    *record = recording->record;
    program->fault = recording->fault;
    if (program->fault.found)
        return error_submission(error, "the host code failed");
    for (size_t i = 0; i < MIN_OF(record->buffer_count, PLAN_BUFFERS_MOST); i++)
        sites[count++] = &record->buffers[i].site;
    for (size_t i = 0; i < MIN_OF(record->step_count, PLAN_STEPS_MOST); i++)
        sites[count++] = &record->steps[i].site;
    lines_find(program, sites, count);
    return true;
}

bool program_report(struct cuda_program *program, struct worker_report *report)
{
    const struct cuda_fault *fault = &program->fault;
    uint64_t lines[] = {fault->sites[0], fault->sites[1]};
    if (!fault->found)
        return false;
    lines_find(program, (uint64_t *const[]){&lines[0], &lines[1]}, COUNT_OF(lines));
    *report = (struct worker_report){fault->verdict, fault->kind, (int)lines[0], (int)lines[1], ""};
    memcpy(report->summary, fault->summary, MIN_OF(sizeof report->summary, sizeof fault->summary));
    program->fault.found = false;
    return true;
}

size_t step_pack_arguments(const struct step *step, const uint64_t *addresses,
                           unsigned char packed[PACKED_BYTES_MOST], size_t *dynamic_bytes)
{
    size_t size = 0;
    for (size_t i = 0; i < step->argument_count; i++) {
        const struct argument *argument = &step->arguments[i];
        if (argument->kind == ARGUMENT_LOCAL) {
            *dynamic_bytes = argument->size;
        } else if (argument->kind == ARGUMENT_SCALAR) {
            memcpy(packed + size, argument->bytes, argument->size);
            size += argument->size;
        } else {
            uint64_t address = addresses[argument->buffer] + (uint64_t)argument->offset;
            memcpy(packed + size, &address, sizeof address);
            size += sizeof address;
        }
    }
    return size;
}

/* The unit that Oclgrind is given: what the device built, in a form that Oclgrind can run. */
#pragma once

#include "harness/source/unit.h"

/* As unit_assemble. It takes the device's side of each #if, unless that side has assembly. */
bool simulated_unit_assemble(const struct source *source, struct shape shape,
                             enum unit_purpose purpose, struct unit_frame frame, struct unit *unit,
                             struct error *error);

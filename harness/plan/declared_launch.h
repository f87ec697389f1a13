/* The one launch that the macros declare: which value each of its kernel's arguments is given. */
#pragma once

#include "harness/plan/signature.h"

/* Makes `step` the declared launch. A kernel that is absent or cannot be called returns
 * false and fills `fault`, whose detail, if it has one, is the text in `detail`. */
bool declared_launch_bind(const struct signature *signature, const struct declaration *declaration,
                          const struct source *source, struct step *step, struct finding *fault,
                          struct buffer *detail);

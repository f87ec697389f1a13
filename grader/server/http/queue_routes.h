/* The queue's routes, for students, workers and staff. */
#pragma once

#include "grader/server/http/request.h"

extern const struct route queue_routes[];

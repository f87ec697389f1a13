/* The server's routes: who may call each, and what it answers. Knows no HTTP library. */
#pragma once

#include "grader/server/http/request.h"

/* Decides, before any of the body is read, whether to read it. If not, fills `refusal`. */
bool request_admit(struct service *service, struct request *request, struct reply *refusal);

struct reply request_answer(struct service *service, const struct request *request);

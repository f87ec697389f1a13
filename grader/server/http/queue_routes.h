/* The queue's routes, for students, workers and staff. */
#ifndef SERVER_HTTP_QUEUE_ROUTES_H
#define SERVER_HTTP_QUEUE_ROUTES_H

#include "grader/server/http/request.h"

extern const struct route queue_routes[];

#endif

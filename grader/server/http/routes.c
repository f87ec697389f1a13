#include "grader/server/http/routes.h"

#include "grader/base/builtin.h"
#include "grader/server/board/actions.h"
#include "grader/server/board/merge.h"
#include "grader/server/board/views.h"
#include "grader/server/http/queue_routes.h"
#include "harness/base/file.h"

#include <string.h>

#define ORDER_LARGEST (4 * KIB)

static struct reply answer_asset(struct service *service, const struct request *request)
{
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    (void)service;
    const char *name = request->route->page ? request->route->page : request->name;
    g_autofree char *path = g_strconcat("grader/server/assets/", name, NULL);
    const struct builtin_file *file = builtin_find(path);
    for (size_t i = 0; file && i < COUNT_OF(types); i++)
        if (g_str_has_suffix(name, types[i][0]))
            return (struct reply){200, types[i][1],
                                  .document = {g_bytes_new_static(file->data, file->size),
                                               secret_digest(NULL, file->data, file->size)}};
    return reply_refusal(404, "there is no such file");
}

/* The page's relative links need its address without the slash. */
static struct reply answer_slash(struct service *service, const struct request *request)
{
    (void)service;
    g_autofree char *place = g_strconcat("../", request->name, NULL);
    return reply_with_header(reply_json(301, cJSON_CreateObject()), "Location", place);
}

static struct reply answer_health(struct service *service, const struct request *request)
{
    (void)request;
    struct error error;
    bool ok = sql_run(service_read(service), "SELECT count(*) FROM boards", NULL, &error);
    service_read_end(service);
    return ok ? (struct reply){200, "text/plain",
                               .document = {.bytes = g_bytes_new_static("ok\n", 3)}}
              : reply_failure(&error);
}

static struct reply answer_index(struct service *service, const struct request *request)
{
    (void)request;
    struct error error;
    cJSON *view;
    bool ok = view_index(service_read(service), &view, &error);
    service_read_end(service);
    return reply_view(ok, view, NO_BOARD, &error);
}

static struct reply answer_board(struct service *service, const struct request *request)
{
    struct document board = service_board(service, request->name);
    return board.bytes ? (struct reply){200, JSON_TYPE, .document = board}
                       : reply_refusal(404, NO_BOARD);
}

static struct reply answer_student(struct service *service, const struct request *request)
{
    struct error error;
    cJSON *view;
    bool ok = view_student(service_read(service), request->name, request->bearer, &view, &error);
    service_read_end(service);
    return reply_view(ok, view, NO_LINK, &error);
}

static struct reply answer_links(struct service *service, const struct request *request)
{
    struct error error;
    cJSON *view;
    bool ok = view_links(service_read(service), request->name, &view, &error);
    service_read_end(service);
    return reply_view(ok, view, NO_BOARD, &error);
}

static struct reply answer_upload(struct service *service, const struct request *request)
{
    const char *text = buffer_text(&request->body);
    struct error error;
    struct upload upload;
    struct merge_outcome outcome = {0};
    bool ok = upload_parse(text, request->body.length, &upload, &error);
    if (ok) {
        struct merge merge = {request->name, &upload,
                              secret_digest(NULL, text, request->body.length), request->force};
        ok = merge_upload(service_write(service), &merge, &outcome, &error);
        ok = service_write_end(service, request->name, &error) && ok;
    }
    upload_free(&upload);
    if (outcome.conflict)
        return reply_refusal(409, error.message);
    return ok ? reply_json(200, fields_write(receipt_fields, &outcome.receipt))
              : reply_failure(&error);
}

static bool student_id_read(const struct buffer *body, char id[STUDENT_ID_SIZE],
                            struct error *error)
{
    static const struct field fields[] = {
        {"id", FIELD_TEXT, .size = STUDENT_ID_SIZE, .required = true},
        {0},
    };
    g_autoptr(cJSON) json = json_parse(buffer_text(body), body->length, error);
    return json && fields_read(json, fields, id, UNKNOWN_KEYS_IGNORED, error);
}

static struct reply answer_action(struct service *service, const struct request *request)
{
    struct error error;
    char id[STUDENT_ID_SIZE] = "";
    struct action_order order = {action_find(path_name(request->path)), request->name, id};
    if (order.action->takes_student && !student_id_read(&request->body, id, &error))
        return reply_failure(&error);
    bool found = false;
    bool ok = action_apply(service_write(service), &order, &found, &error);
    if (!service_write_end(service, request->name, &error) || !ok)
        return reply_failure(&error);
    if (found)
        return reply_json(200, cJSON_CreateObject());
    g_autoptr(GBytes) board = service_board(service, request->name).bytes;
    return reply_refusal(404, board ? "that board has no student with that id" : NO_BOARD);
}

static const struct route routes[] = {
    {"GET", BOARD_API, .answer = answer_board},
    {"GET", "/", answer_asset, .page = "index.html"},
    {"GET", "/boards/*", answer_asset, .page = "board.html"},
    {"GET", "/boards/*/", .answer = answer_slash},
    {"GET", "/boards/*/me", answer_asset, .page = "me.html"},
    {"GET", "/assets/*", .answer = answer_asset},
    {"GET", "/healthz", .answer = answer_health},
    {"GET", "/api/v1/boards", .answer = answer_index},
    {"GET", BOARD_API "/me", .answer = answer_student},
    {"GET", BOARD_API "/links", answer_links, .caller = CALLER_STAFF},
    {"POST", BOARD_API "/results", answer_upload, .caller = CALLER_WORKER,
     .body_most = UPLOAD_LARGEST},
    {0},
};

/* Stands for each of the actions that action_find knows. */
static const struct route action_route = {"POST", BOARD_API, answer_action, .caller = CALLER_STAFF,
                                          .body_most = ORDER_LARGEST};

static bool route_matches(const struct route *route, const char *path, struct request *request)
{
    char *name = request->name;
    for (const char *wanted = route->pattern; *wanted; wanted++) {
        size_t length = *wanted == '*' ? strcspn(path, "/") : 1;
        if (*wanted != '*' && *wanted != *path)
            return false;
        if (*wanted == '*' && !(text_format(name, BOARD_NAME_SIZE, "%.*s", (int)length, path) &&
                                board_name_is_valid(name)))
            return false;
        name = *wanted == '*' ? request->job : name;
        path += length;
    }
    return *path == '\0';
}

static bool refuse(struct reply *refusal, struct reply reply)
{
    *refusal = reply;
    return false;
}

static struct reply reply_too_large(const struct route *route)
{
    g_autofree char *message = g_strdup_printf(
        "the body is larger than this route's limit of %zu bytes", route->body_most);
    return reply_refusal(413, route->too_large ? route->too_large : message);
}

static bool link_check(struct service *service, struct request *request, struct reply *refusal)
{
    struct error error;
    bool ok = holder_find(service_read(service), request->name, request->bearer, &request->holder,
                          &error);
    service_read_end(service);
    if (!ok)
        return refuse(refusal, reply_failure(&error));
    return request->holder.key || refuse(refusal, reply_refusal(404, NO_LINK));
}

static bool token_check(struct service *service, struct request *request, struct reply *refusal)
{
    struct error error;
    bool ok = token_identify(service_read(service), request->bearer, &request->token, &error);
    service_read_end(service);
    if (!ok)
        return refuse(refusal, reply_failure(&error));
    if (!request->token.name[0])
        return refuse(
            refusal, reply_with_header(reply_refusal(401, "the token is missing, wrong or revoked"),
                                       "WWW-Authenticate", "Bearer"));
    return request->token.role == TOKEN_STAFF ||
           (request->route->caller == CALLER_WORKER && !request->force) ||
           refuse(refusal, reply_refusal(403, "that needs a staff token: a worker's can only take "
                                              "jobs and upload results"));
}

static bool caller_check(struct service *service, struct request *request, struct reply *refusal)
{
    if (request->route->caller == CALLER_STUDENT)
        return link_check(service, request, refusal);
    return request->route->caller == CALLER_ANYONE || token_check(service, request, refusal);
}

/* Prefers a route that takes the method. `allowed` lists the methods of the others at the path. */
static const struct route *route_find(struct request *request, const char *method, char *allowed,
                                      size_t size)
{
    const struct route *const tables[] = {routes, queue_routes};
    const struct route *found = NULL;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const struct route *route = tables[i]; route->method; route++) {
            if (!route_matches(route, request->path, request))
                continue;
            if (strcmp(route->method, method) == 0)
                return route;
            text_join(allowed, size, ", ", route->method);
            found = route;
        }
    g_autofree char *parent = g_path_get_dirname(request->path);
    if (found || !action_find(path_name(request->path)) ||
        !route_matches(&action_route, parent, request))
        return found;
    text_copy(allowed, size, action_route.method);
    return &action_route;
}

bool request_admit(struct service *service, struct request *request, struct reply *refusal)
{
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    char allowed[32] = "";
    const struct route *route = route_find(request, method, allowed, sizeof allowed);
    request->route = route;
    if (!route)
        return refuse(refusal, reply_refusal(404, "there is nothing at this address"));
    if (strcmp(method, route->method) != 0)
        return refuse(refusal, reply_with_header(reply_refusal(405, "that is the wrong method"),
                                                 "Allow", allowed));
    if (!caller_check(service, request, refusal))
        return false;
    request->body = buffer_with_cap(route->body_most);
    return request->declared_length <= route->body_most || refuse(refusal, reply_too_large(route));
}

struct reply request_answer(struct service *service, const struct request *request)
{
    struct error error;
    if (request->body.truncated)
        return reply_too_large(request->route);
    if (!buffer_check(&request->body, &error))
        return reply_failure(&error);
    return request->route->answer(service, request);
}

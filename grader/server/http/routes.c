#include "grader/server/http/routes.h"

#include "grader/base/builtin.h"
#include "grader/server/board/actions.h"
#include "grader/server/board/merge.h"
#include "grader/server/board/views.h"
#include "grader/server/db/tokens.h"
#include "harness/base/file.h"

#include <string.h>

#define ORDER_LARGEST (4 * KIB)
#define NO_BOARD "there is no board of that name"

struct route {
    const char *method;
    const char *pattern; /* "*" stands for a name */
    struct reply (*answer)(struct service *service, const struct request *request);
    const char *page;
    bool staff_only;
    size_t body_most;
};

static struct reply reply_view(bool ok, cJSON *view, const char *absent, const struct error *error)
{
    if (!ok)
        return reply_failure(error);
    return view ? reply_json(200, view) : reply_refusal(404, absent);
}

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
    return reply_view(ok, view, "this private link is wrong, or has been revoked", &error);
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

#define BOARD_API "/api/v1/boards/*"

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
    {"GET", BOARD_API "/links", answer_links, .staff_only = true},
    {"POST", BOARD_API "/results", answer_upload, .staff_only = true, .body_most = UPLOAD_LARGEST},
};

/* Stands for each of the actions that action_find knows. */
static const struct route action_route = {"POST", BOARD_API, answer_action, .staff_only = true,
                                          .body_most = ORDER_LARGEST};

static bool route_matches(const struct route *route, const char *path, char name[BOARD_NAME_SIZE])
{
    const char *star = strchr(route->pattern, '*');
    if (!star)
        return strcmp(route->pattern, path) == 0;
    size_t before = (size_t)(star - route->pattern);
    if (strncmp(route->pattern, path, before) != 0)
        return false;
    size_t length = strcspn(path + before, "/");
    return strcmp(star + 1, path + before + length) == 0 &&
           text_format(name, BOARD_NAME_SIZE, "%.*s", (int)length, path + before) &&
           board_name_is_valid(name);
}

static bool refuse(struct reply *refusal, struct reply reply)
{
    *refusal = reply;
    return false;
}

static struct reply reply_too_large(const struct route *route)
{
    char message[80];
    text_format(message, sizeof message, "the body is larger than this route's limit of %zu bytes",
                route->body_most);
    return reply_refusal(413, message);
}

static bool staff_check(struct service *service, struct request *request, struct reply *refusal)
{
    struct error error;
    bool ok = token_identify(service_read(service), request->bearer, request->staff,
                             sizeof request->staff, &error);
    service_read_end(service);
    if (!ok)
        return refuse(refusal, reply_failure(&error));
    return request->staff[0] ||
           refuse(refusal,
                  reply_with_header(reply_refusal(401, "the token is missing, wrong or revoked"),
                                    "WWW-Authenticate", "Bearer"));
}

static const struct route *route_find(const char *path, char name[BOARD_NAME_SIZE])
{
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        if (route_matches(&routes[i], path, name))
            return &routes[i];
    g_autofree char *parent = g_path_get_dirname(path);
    return action_find(path_name(path)) && route_matches(&action_route, parent, name)
               ? &action_route
               : NULL;
}

bool request_admit(struct service *service, struct request *request, struct reply *refusal)
{
    const struct route *route = request->route = route_find(request->path, request->name);
    if (!route)
        return refuse(refusal, reply_refusal(404, "there is nothing at this address"));
    const char *method = strcmp(request->method, "HEAD") == 0 ? "GET" : request->method;
    if (strcmp(method, route->method) != 0)
        return refuse(refusal, reply_with_header(reply_refusal(405, "that is the wrong method"),
                                                 "Allow", route->method));
    if (route->staff_only && !staff_check(service, request, refusal))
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

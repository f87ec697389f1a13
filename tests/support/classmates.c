#include "tests/support/classmates.h"

#include "harness/base/macros.h"
#include "harness/base/random.h"

#include <glib.h>

/* One author's habits. Each holds for the whole kernel. */
struct author {
    uint64_t random;
    GString *out;
    GStringChunk *texts;
    int loop, index, guard, product, layout, copy;
    bool rows_first;   /* dimension 0 runs along M */
    int rows, columns; /* the outputs of a work-item */
};

PRINTF_LIKE(2) static const char *text(struct author *author, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *made = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(author->texts, made);
}

#define say(author, ...) g_string_append_printf((author)->out, "%s\n", text(author, __VA_ARGS__))

static int pick(struct author *author, int count)
{
    return random_below(&author->random, count);
}

static void loop_open(struct author *author, const char *name, const char *count)
{
    if (author->loop == 0)
        say(author, "for (int %s = %s - 1; %s >= 0; %s--) {", name, count, name, name);
    else if (author->loop == 1)
        say(author, "for (int %s = 0; %s != %s; %s = %s + 1) {", name, name, count, name, name);
    else
        say(author, "for (int %s = 0; %s < %s; %s++) {", name, name, count, name);
}

struct place {
    const char *matrix, *row, *column, *height, *width;
};

static const char *element(struct author *author, struct place at)
{
    switch (author->index) {
    case 0:
        return text(author, "%s[%s + %s * (%s)]", at.matrix, at.column, at.width, at.row);
    case 1:
        return text(author, "*(%s + (%s) * %s + %s)", at.matrix, at.row, at.width, at.column);
    case 2:
        return text(author, "%s[mad24((int)(%s), %s, (int)(%s))]", at.matrix, at.row, at.width,
                    at.column);
    default:
        return text(author, "%s[(%s) * %s + %s]", at.matrix, at.row, at.width, at.column);
    }
}

static void fetch_say(struct author *author, const char *to, struct place at)
{
    if (pick(author, 2)) {
        const char *row = text(author, "row_%s", at.matrix),
                   *col = text(author, "col_%s", at.matrix);
        say(author, "int %s = %s;\nint %s = %s;", row, at.row, col, at.column);
        at.row = row;
        at.column = col;
    }
    const char *inside = text(author, "%s < %s && %s < %s", at.row, at.height, at.column, at.width);
    const char *from = element(author, at);
    if (author->guard == 0)
        say(author, "%s = %s ? %s : 0.0f;", to, inside, from);
    else if (author->guard == 1)
        say(author, "if (%s)\n%s = %s;\nelse\n%s = 0;", inside, to, from, to);
    else if (author->guard == 2)
        say(author, "%s = 0;\nif (%s < %s)\nif (%s < %s)\n%s = %s;", to, at.column, at.width,
            at.row, at.height, to, from);
    else if (author->guard == 3)
        say(author, "if (%s >= %s || %s >= %s) {\n%s = 0.f;\n} else {\n%s = %s;\n}", at.row,
            at.height, at.column, at.width, to, to, from);
    else if (author->guard == 4)
        say(author, "%s = peek(%s, %s, %s, %s, %s);", to, at.matrix, at.row, at.column, at.height,
            at.width);
    else
        say(author,
            "float kept_%s = %s;\n%s = kept_%s * %s[min(%s, %s - 1) * %s + min(%s, %s - 1)];",
            at.matrix, inside, to, at.matrix, at.matrix, at.row, at.height, at.width, at.column,
            at.width);
}

static void product_say(struct author *author, const char *sum, const char *a, const char *b)
{
    if (author->product == 0)
        say(author, "%s = mad(%s, %s, %s);", sum, a, b, sum);
    else if (author->product == 1)
        say(author, "%s = %s + %s * %s;", sum, sum, b, a);
    else if (author->product == 2)
        say(author, "float x = %s, y = %s;\n%s += x * y;", a, b, sum);
    else
        say(author, "%s += %s * %s;", sum, a, b);
}

/* An element of a tile in local memory. The tile's own place gives its size. */
static const char *cell(struct author *author, struct place tile, const char *row,
                        const char *column)
{
    if (author->layout == 0)
        return text(author, "s%s[(%s) * %s + %s]", tile.matrix, row, tile.width, column);
    if (author->layout == 1)
        return text(author, "s%s[%s + (%s) * %s]", tile.matrix, row, column, tile.height);
    bool turned = author->layout == 2 && tile.matrix[0] == 'A';
    return text(author, "s%s[%s][%s]", tile.matrix, turned ? column : row, turned ? row : column);
}

static const struct place a_tile = {"A", "top", "k0", "TM", "TK"};
static const struct place b_tile = {"B", "k0", "left", "TK", "TN"};

static void tile_declare(struct author *author, struct place tile)
{
    if (author->layout < 2)
        say(author, "__local float s%s[%s * %s];", tile.matrix, tile.height, tile.width);
    else if (author->layout == 2 && tile.matrix[0] == 'A')
        say(author, "__local float sA[TK][TM + 1];");
    else
        say(author, "__local float s%s[%s][%s];", tile.matrix, tile.height, tile.width);
}

static void tile_copy(struct author *author, struct place tile, const char *height,
                      const char *width)
{
    if (author->copy == 0) {
        say(author, "for (int r = ty; r < %s; r += GY)\nfor (int c = tx; c < %s; c += GX) {",
            tile.height, tile.width);
    } else if (author->copy == 1) {
        say(author, "for (int e = ty * GX + tx; e < %s * %s; e += GX * GY) {", tile.height,
            tile.width);
        say(author, "int r = e / %s;\nint c = e %% %s;", tile.width, tile.width);
    } else if (author->copy == 2) {
        loop_open(author, "p", text(author, "%s * %s / (GX * GY)", tile.height, tile.width));
        say(author, "int e = tx + GX * (ty + GY * p);\nint c = e / %s, r = e - c * %s;",
            tile.height, tile.height);
    } else {
        loop_open(author, "p", text(author, "%s / GY", tile.height));
        loop_open(author, "q", text(author, "%s / GX", tile.width));
        say(author, "const int r = p * GY + ty, c = q * GX + tx;");
    }
    fetch_say(author, cell(author, tile, "r", "c"),
              (struct place){tile.matrix, text(author, "%s + r", tile.row),
                             text(author, "%s + c", tile.column), height, width});
    say(author, author->copy == 3 ? "}\n}" : "}");
}

/* Which of the tile's elements a work-item computes, and where it keeps their sums. */
struct outputs {
    const char *row, *column, *sum;
};

static struct outputs outputs_declare(struct author *author)
{
    bool strided = pick(author, 2), tall = author->rows > 1, wide = author->columns > 1;
    struct outputs outputs = {"ty", "tx", "sum"};
    if (tall)
        outputs.row = strided ? "ty + i * GY" : "ty * RM + i";
    if (wide)
        outputs.column = strided ? "tx + j * GX" : "tx * RN + j";
    if (!tall && !wide) {
        say(author, "float sum = 0.0f;");
    } else if (tall && wide && pick(author, 2)) {
        outputs.sum = "sum[i][j]";
        say(author, "float sum[RM][RN] = {{0.0f}};");
    } else {
        outputs.sum = tall && wide ? "sum[i * RN + j]" : tall ? "sum[i]" : "sum[j]";
        say(author, "float sum[RM * RN];");
        loop_open(author, "z", "RM * RN");
        say(author, "sum[z] = 0.0f;\n}");
    }
    return outputs;
}

/* Opens the loops over a work-item's outputs, and returns what closes them. */
static const char *outputs_open(struct author *author)
{
    bool tall = author->rows > 1, wide = author->columns > 1;
    if (tall)
        loop_open(author, "i", "RM");
    if (wide)
        loop_open(author, "j", "RN");
    return tall && wide ? "}\n}" : tall || wide ? "}" : "";
}

static void tiles_multiply(struct author *author, struct outputs outputs)
{
    const char *a = cell(author, a_tile, outputs.row, "k");
    const char *b = cell(author, b_tile, "k", outputs.column);
    int order = pick(author, 3);
    if (order > 0)
        loop_open(author, "k", "TK");
    if (order == 2 && author->columns > 1) {
        say(author, "float held[RN];");
        loop_open(author, "j", "RN");
        say(author, "held[j] = %s;\n}", b);
        b = "held[j]";
    } else if (order == 2) {
        say(author, "const float held = %s;", b);
        b = "held";
    }
    const char *closing = outputs_open(author);
    if (order == 0)
        loop_open(author, "k", "TK");
    product_say(author, outputs.sum, a, b);
    say(author, "%s\n}", closing);
}

static void tiled_say(struct author *author, struct outputs outputs)
{
    tile_declare(author, a_tile);
    tile_declare(author, b_tile);
    int stepping = pick(author, 4);
    if (stepping == 0)
        say(author, "for (int k0 = 0; k0 < K; k0 += TK) {");
    else if (stepping == 1)
        say(author, "int k0 = 0;\nwhile (k0 < K) {");
    else {
        say(author, "int steps = %s;",
            stepping == 2 ? "(K + TK - 1) / TK" : "K / TK + (K % TK != 0)");
        loop_open(author, "step", "steps");
        say(author, "int k0 = step * TK;");
    }
    tile_copy(author, a_tile, "M", "K");
    tile_copy(author, b_tile, "K", "N");
    say(author, "barrier(CLK_LOCAL_MEM_FENCE);");
    tiles_multiply(author, outputs);
    say(author, "barrier(CLK_LOCAL_MEM_FENCE);\n%s}", stepping == 1 ? "k0 += TK;\n" : "");
}

static void untiled_say(struct author *author, struct outputs outputs)
{
    bool k_outside = pick(author, 2);
    if (k_outside)
        loop_open(author, "k", "K");
    const char *closing = outputs_open(author);
    if (!k_outside)
        loop_open(author, "k", "K");
    say(author, "float a, b;");
    fetch_say(author, "a",
              (struct place){"A", text(author, "top + %s", outputs.row), "k", "M", "K"});
    fetch_say(author, "b",
              (struct place){"B", "k", text(author, "left + %s", outputs.column), "K", "N"});
    product_say(author, outputs.sum, "a", "b");
    say(author, "%s\n}", closing);
}

static void store_say(struct author *author, struct outputs outputs)
{
    const char *closing = outputs_open(author);
    struct place at = {"C", text(author, "top + %s", outputs.row),
                       text(author, "left + %s", outputs.column), "M", "N"};
    int style = pick(author, 3);
    if (style > 0) {
        say(author, "int m = %s;\nint n = %s;", at.row, at.column);
        at.row = "m";
        at.column = "n";
    }
    if (style == 2)
        say(author, "if (n >= N || m >= M)\n%s;", closing[0] ? "continue" : "return");
    else
        say(author, "if (%s < M && %s < N)", at.row, at.column);
    say(author, "%s = %s;\n%s", element(author, at), outputs.sum, closing);
}

static void head_say(struct author *author)
{
    int y = !author->rows_first, x = author->rows_first;
    say(author, "#define GX 8\n#define GY 8\n#define RM %d\n#define RN %d\n#define TK %d",
        author->rows, author->columns, 8 << pick(author, 3));
    say(author, "#define TM (GY * RM)\n#define TN (GX * RN)\n#define SGEMM_LOCAL GX, GY");
    say(author, author->rows_first ? "#define SGEMM_GLOBAL CEIL_DIV(M, RM), CEIL_DIV(N, RN)"
                                   : "#define SGEMM_GLOBAL CEIL_DIV(N, RN), CEIL_DIV(M, RM)");
    if (author->guard == 4)
        say(author,
            "float peek(__global const float *p, int r, int c, int h, int w)\n{\n"
            "return r < h && c < w ? %s : 0.0f;\n}",
            element(author, (struct place){"p", "r", "c", "h", "w"}));
    say(author, "__kernel void sgemm(__global const float *A, __global const float *B,\n"
                "__global float *C, int M, int N, int K)\n{");
    int style = pick(author, 3);
    if (style == 0)
        say(author,
            "int ty = get_local_id(%d);\nint tx = get_local_id(%d);\n"
            "int top = get_group_id(%d) * TM;\nint left = get_group_id(%d) * TN;",
            y, x, y, x);
    else if (style == 1)
        say(author,
            "int left = TN * get_group_id(%d), tx = get_local_id(%d);\n"
            "int top = TM * get_group_id(%d), ty = get_local_id(%d);",
            x, x, y, y);
    else
        say(author,
            "int gx = get_global_id(%d), gy = get_global_id(%d);\n"
            "int tx = gx %% GX, ty = gy %% GY;\n"
            "int top = (gy - ty) * RM, left = (gx - tx) * RN;",
            x, y);
}

char *classmate_kernel(uint64_t seed)
{
    struct author author = {random_mix(seed), g_string_new(""), g_string_chunk_new(4096)};
    author.loop = pick(&author, 5);
    author.index = pick(&author, 5);
    author.guard = pick(&author, 6);
    author.product = pick(&author, 5);
    author.layout = pick(&author, 4);
    author.copy = pick(&author, 4);
    author.rows_first = pick(&author, 2);
    author.rows = pick(&author, 2) ? 4 : 1;
    author.columns = pick(&author, 2) ? 2 : 1;
    head_say(&author);
    struct outputs outputs = outputs_declare(&author);
    if (pick(&author, 5) == 0)
        untiled_say(&author, outputs);
    else
        tiled_say(&author, outputs);
    store_say(&author, outputs);
    say(&author, "}");
    g_string_chunk_free(author.texts);
    return g_string_free(author.out, false);
}

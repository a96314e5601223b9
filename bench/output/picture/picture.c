#include "output/picture/picture.h"
#include <math.h>
#include <png.h>

static uint8_t between(uint8_t from, uint8_t to, double share) {
    return (uint8_t)lround(from + (to - from) * share);
}

colour colour_between(colour from, colour to, double share) {
    return (colour){.red = between(from.red, to.red, share),
                    .green = between(from.green, to.green, share),
                    .blue = between(from.blue, to.blue, share)};
}

picture *picture_new(size_t width, size_t height, colour background) {
    picture *image = g_new(picture, 1);
    *image = (picture){.width = width, .height = height, .pixels = g_new(colour, width * height)};
    picture_box(image, 0, 0, width, height, background);
    return image;
}

void picture_free(picture *image) {
    if (!image) return;
    g_free(image->pixels);
    g_free(image);
}

void picture_box(picture *image, size_t x, size_t y, size_t width, size_t height, colour ink) {
    for (size_t row = y; row < gm_min(y + height, image->height); row++)
        for (size_t col = x; col < gm_min(x + width, image->width); col++)
            image->pixels[row * image->width + col] = ink;
}

static double clamp(double value, double max) {
    return fmin(fmax(value, 0), max);
}

/* Each pixel is inked by how far its centre lies within the line's edge, which smooths it. Four
 * shades are enough for that, and keep the file small. */
void picture_line(picture *image, point from, point to, double thickness, colour ink) {
    double reach = thickness / 2 + 0.5, dx = to.x - from.x, dy = to.y - from.y;
    size_t left = clamp(fmin(from.x, to.x) - reach, image->width);
    size_t right = clamp(fmax(from.x, to.x) + reach + 1, image->width);
    size_t top = clamp(fmin(from.y, to.y) - reach, image->height);
    size_t bottom = clamp(fmax(from.y, to.y) + reach + 1, image->height);
    for (size_t row = top; row < bottom; row++)
        for (size_t col = left; col < right; col++) {
            double x = col + 0.5 - from.x, y = row + 0.5 - from.y;
            double along = clamp((x * dx + y * dy) / (dx * dx + dy * dy), 1);
            x -= along * dx;
            y -= along * dy;
            double cover = round(4 * clamp(reach - sqrt(x * x + y * y), 1)) / 4;
            colour *pixel = &image->pixels[row * image->width + col];
            if (cover > 0) *pixel = colour_between(*pixel, ink, cover);
        }
}

/* A glyph is pen strokes parted by spaces. A stroke is points: a digit for x, 0 to 4, and one for
 * y, from 0 at the top to 6 on the baseline. */
static const char *const glyphs[128] = {
    ['A'] = "062046 1434",
    ['B'] = "06003041423303 3344453606",
    ['C'] = "4130100105163645",
    ['D'] = "06003041453606",
    ['E'] = "40000646 0333",
    ['F'] = "400006 0333",
    ['G'] = "41301001051636454323",
    ['H'] = "0006 4046 0343",
    ['I'] = "1030 2026 1636",
    ['J'] = "4045361605",
    ['K'] = "0006 4004 1346",
    ['L'] = "000646",
    ['M'] = "0600234046",
    ['N'] = "06004640",
    ['O'] = "100105163645413010",
    ['P'] = "06003041423303",
    ['Q'] = "100105163645413010 2447",
    ['R'] = "06003041423303 2346",
    ['S'] = "413010010213334445361605",
    ['T'] = "0040 2026",
    ['U'] = "000516364540",
    ['V'] = "002640",
    ['W'] = "0016223640",
    ['X'] = "0046 4006",
    ['Y'] = "002340 2326",
    ['Z'] = "00400646",
    ['0'] = "100105163645413010 3214",
    ['1'] = "112026 1636",
    ['2'] = "01103041420646",
    ['3'] = "01103041423323 334445361605",
    ['4'] = "36300444",
    ['5'] = "400002324345361605",
    ['6'] = "30100105163645443303",
    ['7'] = "004016",
    ['8'] = "13020110304142331304051636454433",
    ['9'] = "16364541301001021343",
    [','] = "2517",
    ['x'] = "0246 4206",
};

/* NULL if it has none. A small x is the sign in 3x4; other letters are drawn as capitals. */
static const char *glyph_of(char character) {
    if (character == 'x') return glyphs['x'];
    return glyphs[g_ascii_toupper(character) & 127];
}

double picture_text(picture *image, point corner, double height, const char *text, colour ink) {
    double unit = height / 6;
    for (; *text; text++) {
        const char *pen = glyph_of(*text);
        for (; pen && pen[2]; pen += 2) {
            if (pen[2] == ' ') pen += 3;
            point from = {corner.x + (pen[0] - '0') * unit, corner.y + (pen[1] - '0') * unit};
            point to = {corner.x + (pen[2] - '0') * unit, corner.y + (pen[3] - '0') * unit};
            picture_line(image, from, to, fmax(1, 0.7 * unit), ink);
        }
        corner.x += height;
    }
    return corner.x;
}

void picture_letter(picture *image, point centre, double height, char letter, colour ink) {
    point corner = {centre.x - height / 3, centre.y - height / 2};
    picture_text(image, corner, height, (char[]){letter, 0}, ink);
}

GBytes *picture_to_png(const picture *image) {
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .format = PNG_FORMAT_RGB,
                     .width = (png_uint_32)image->width,
                     .height = (png_uint_32)image->height};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    void *bytes = g_malloc(size);
    if (!png_image_write_to_memory(&png, bytes, &size, 0, image->pixels, 0, NULL)) out_of_memory();
    return g_bytes_new_take(bytes, size);
}

picture *picture_from_png(const void *bytes, size_t size, size_t max_side) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, bytes, size)) return NULL;
    if (png.format != PNG_FORMAT_RGB || MAX(png.width, png.height) > max_side) {
        png_image_free(&png);
        return NULL;
    }
    g_autoptr(picture) image = picture_new(png.width, png.height, (colour){0});
    if (!png_image_finish_read(&png, NULL, image->pixels, 0, NULL)) return NULL;
    return g_steal_pointer(&image);
}

/* A stroke font. A glyph is polylines of digit pairs: x from 0 to 4, and y from 0 (descender) through
 * 2 (baseline) and 6 (small letters) to 8 (capitals). */
#include "engine/synth/build.h"

// clang-format off
static const char *const GLYPHS[128] = {
    ['A'] = "022842 1434", ['B'] = "02083847463505 3544433202", ['C'] = "4738180703123243",
    ['D'] = "02082846442202", ['E'] = "48080242 0535", ['F'] = "480802 0535", ['G'] = "47381807031232434525",
    ['H'] = "0208 4248 0545", ['I'] = "0828 1812 0222", ['J'] = "3833221203", ['K'] = "0208 480542",
    ['L'] = "080242", ['M'] = "0208244842", ['N'] = "02084248", ['O'] = "120307183847433212",
    ['P'] = "02083847463505", ['Q'] = "120307183847433212 2441", ['R'] = "02083847463505 2542",
    ['S'] = "473818070615354443321203", ['T'] = "0848 2822", ['U'] = "080312324348", ['V'] = "082248",
    ['W'] = "0812263248", ['X'] = "0248 0842", ['Y'] = "082548 2522", ['Z'] = "08480242",
    ['a'] = "06263532 341403122233", ['b'] = "0802223335261605", ['c'] = "361605031232",
    ['d'] = "3832120305162635", ['e'] = "043435261605031232", ['f'] = "28181712 0626",
    ['g'] = "002031361605031233", ['h'] = "0802 0516263532", ['i'] = "0206 0708", ['k'] = "0802 360432",
    ['l'] = "080312", ['m'] = "0206 05162522 25364542", ['n'] = "0206 0516263532", ['o'] = "120305162635332212",
    ['p'] = "0006263533221203", ['r'] = "0206 042636", ['s'] = "3616051424332202", ['t'] = "181322 0626",
    ['u'] = "0603122233 3632", ['v'] = "062246", ['w'] = "0612253246", ['x'] = "0236 0632", ['y'] = "0622 461000",
    ['0'] = "120307182837332212", ['1'] = "071812", ['2'] = "07182837360232", ['3'] = "07182837362515 253433221203",
    ['4'] = "32380444", ['5'] = "3808062635332202", ['6'] = "28180703122233342505", ['7'] = "083812",
    ['8'] = "15060718283736251504031222333425", ['9'] = "12223337281807061535",
    ['-'] = "0535", ['.'] = "0203", [':'] = "0203 0506", ['/'] = "0238", ['>'] = "073503", ['+'] = "0545 2327",
};

static const char *const PHRASES[] = {
    "MARKET", "Bakery", "Gate 12", "EXIT >>", "Platform 9", "HOTEL", "Tickets 4.50", "No entry", "DOCK 37",
    "Fresh fish", "ARCADE", "Repairs", "Zone B-6", "Level 08", "Tea + cake", "WAY OUT", "Library", "JAZZ CLUB",
    "Bus 215", "Keep clear", "QUAY 5", "Mon-Fri 8:30", "Pharmacy", "TAXI", "Sector 7/G", "slow down",
    "Old Town 2 km", "PIZZA", "night shop", "Velvet Fox", "CHECKPOINT", "bikes for hire",
};
// clang-format on

enum {
    BASELINE = 2,
    CAPITAL_HEIGHT = 6
};

const char *font_phrase(struct random *random)
{
    return PHRASES[random_int(random, 0, COUNT_OF(PHRASES) - 1)];
}

static const char *glyph_of(char letter)
{
    const char *glyph = GLYPHS[letter & 127];
    return glyph ? glyph : "";
}

static double advance(const char *glyph)
{
    int widest = *glyph ? 0 : 1;
    for (; *glyph; glyph += *glyph == ' ' ? 1 : 2)
        widest = MAX(widest, *glyph - '0');
    return widest + 1.6;
}

double font_width(const char *text, double height)
{
    double width = -1.6;
    for (; *text; text++)
        width += advance(glyph_of(*text));
    return width * height / CAPITAL_HEIGHT;
}

int font_strokes(const char *text, double height, struct stroke strokes[FONT_MAX_STROKES])
{
    double unit = height / CAPITAL_HEIGHT, left = -font_width(text, height) / 2;
    int count = 0;
    for (; *text; text++) {
        for (const char *at = glyph_of(*text); *at; at += *at == ' ' ? 1 : 2) {
            bool goes_on = *at != ' ' && at[2] > ' ';
            if (goes_on && count < FONT_MAX_STROKES)
                strokes[count++] =
                    (struct stroke){{left + unit * (at[0] - '0'), unit * (at[1] - '0' - BASELINE), 0},
                                    {left + unit * (at[2] - '0'), unit * (at[3] - '0' - BASELINE), 0}};
        }
        left += unit * advance(glyph_of(*text));
    }
    return count;
}

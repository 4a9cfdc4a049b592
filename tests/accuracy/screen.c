/* The inner loops of the exhaustive sweep, written so that a compiler vectorises them. */
#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

/* sweep.py defines RUN_LENGTH and DEGREE. */

static inline int64_t bits_of(double number) {
    int64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline double from_bits(int64_t bits) {
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static inline int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

void fill_inputs(uint32_t *inputs, uint32_t run) {
    uint32_t first = run * RUN_LENGTH;
    for (uint32_t i = 0; i < RUN_LENGTH; i++) inputs[i] = first + i;
}

/* The run's polynomial, lowest power first, at positions that go from -1 to 1. */
static void interpolate(double *restrict exact, const double *restrict coefficients, int count) {
    for (int i = 0; i < count; i++) {
        double position = i * (2.0 / (RUN_LENGTH - 1)) - 1, sum = coefficients[DEGREE];
        for (int power = DEGREE - 1; power >= 0; power--)
            sum = sum * position + coefficients[power];
        exact[i] = sum;
    }
}

typedef struct {
    double low, high;
    /* Exact results up to near_zero_size are measured in near_zero_unit (a power of two) at least.
     */
    double near_zero_size, near_zero_unit;
    double slack; /* an error of this share of the exact result is not counted */
} Rules;

/* The largest ulp_error (tests/ulp.py) of one run. Numbers that are not negative are ordered like
 * their bits, and a maximum of integers vectorises without fast-math. */
static double worst_error(const float *results, const double *exact, Rules rules, int count) {
    const int64_t exponent_mask = bits_of(INFINITY), one = bits_of(1);
    int64_t worst = 0;
    for (int i = 0; i < count; i++) {
        double got = results[i], want = exact[i], size = fabs(want);
        int64_t binade = bits_of(size) & exponent_mask;
        binade = smaller(larger(binade, bits_of(FLT_MIN)), bits_of(0x1p127));
        int64_t unit = binade - (one - bits_of(FLT_EPSILON));
        unit = larger(unit, size <= rules.near_zero_size ? bits_of(rules.near_zero_unit) : 0);

        double distance = fabs(got - want);
        distance = fabs(got) == INFINITY ? 0x1p128 - size : distance;
        double error =
            (distance - rules.slack * (size < 0x1p130 ? size : 0)) * from_bits(2 * one - unit);
        int wrong_sign = ((got > 0) & (want <= 0)) | ((got < 0) & (want >= 0));
        int wrong = wrong_sign | (got < rules.low) | (got > rules.high) | (error != error);
        error = wrong ? INFINITY : error;
        worst = larger(worst, (got != got) & (want != want) ? 0 : bits_of(error));
    }
    return from_bits(worst);
}

/* What the exact results of a run are, in sweep.py's numbering. */
enum { GIVEN, POLYNOMIAL, CONSTANT, INPUT };

/* Whether the results have the run's pattern, so that the first stands for all. */
static int follows(int kind, const float *results, const float *inputs) {
    const size_t bytes = RUN_LENGTH * sizeof(float);
    if (kind == CONSTANT) return !memcmp(results, results + 1, bytes - sizeof(float));
    return kind == INPUT && !memcmp(results, inputs, bytes);
}

/* The worst error of each back end's results. In most runs they all give the same bits. */
void screen(double *worst, const float *inputs, const float *results, int backends, double *exact,
            const double *polynomials, const Rules *rules, uint32_t run, int kind) {
    int known = kind == GIVEN ? RUN_LENGTH : 0;
    worst += (size_t)run * backends;
    for (int i = 0; i < backends; i++, results += RUN_LENGTH) {
        if (i > 0 && !memcmp(results, results - RUN_LENGTH, RUN_LENGTH * sizeof(float))) {
            worst[i] = worst[i - 1];
            continue;
        }
        int count = follows(kind, results, inputs) ? 1 : RUN_LENGTH;
        if (known < count)
            interpolate(exact, polynomials + (size_t)run * (DEGREE + 1), known = count);
        worst[i] = worst_error(results, exact, rules[run], count);
    }
}

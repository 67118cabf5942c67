/* ---- Mathematical functions, so that libm is not needed. ---- */

#define FORMIGA_LN2 FORMIGA_R(0.6931471805599453)
#define FORMIGA_PI FORMIGA_R(3.141592653589793)

static inline formiga_real formiga_over_zero(formiga_real x) {
  volatile formiga_real zero = 0;
  return x / zero;
}
#define FORMIGA_NAN formiga_over_zero(0)

static inline formiga_real formiga_floor(formiga_real x) {
  if (!(formiga_abs(x) < FORMIGA_R(4.5e18))) return x;
  formiga_real whole = (formiga_real)(int64_t)x;
  return whole > x ? whole - 1 : whole;
}

/* x^n by squaring. */
static inline formiga_real formiga_whole_power(formiga_real x, int32_t n) {
  formiga_real result = 1;
  if (n < 0) x = 1 / x, n = -n;
  for (; n > 0; n >>= 1, x *= x) if (n & 1) result *= x;
  return result;
}

/* e^x = 2^k e^r, with |r| < ln 2 and Taylor's series for e^r. */
static inline formiga_real formiga_exp(formiga_real x) {
  if (!(x < 1000)) return x * formiga_over_zero(1);
  if (x < -1000) return 0;
  int32_t k = (int32_t)(x / FORMIGA_LN2);
  formiga_real r = x - (formiga_real)k * FORMIGA_LN2, sum = 1;
  for (int n = 17; n > 0; n--) sum = 1 + sum * r / (formiga_real)n;
  return sum * formiga_whole_power(2, k);
}

/* ln x = k ln 2 + 2 artanh((m - 1)/(m + 1)), where x = 2^k m and m is near 1. */
static inline formiga_real formiga_log(formiga_real x) {
  if (!(x > 0)) return formiga_over_zero(x == 0 ? -1 : 0);
  if (!formiga_finite(x)) return x;
  int k = 0;
  for (; x > FORMIGA_R(1.5); k++) x /= 2;
  for (; x < FORMIGA_R(0.75); k--) x *= 2;
  formiga_real z = (x - 1) / (x + 1), sum = 0;
  for (int n = 23; n > 0; n -= 2) sum = 1 / (formiga_real)n + sum * z * z;
  return (formiga_real)k * FORMIGA_LN2 + 2 * z * sum;
}

static inline formiga_real formiga_sqrt(formiga_real x) {
  formiga_real root = formiga_exp(formiga_log(x) / 2);
  return root > 0 && formiga_finite(root) ? (root + x / root) / 2 : root;
}

static inline formiga_real formiga_power(formiga_real x, formiga_real y) {
  if (formiga_abs(y) < FORMIGA_R(1e9) && y == formiga_floor(y))
    return formiga_whole_power(x, (int32_t)y);
  return formiga_exp(y * formiga_log(x));
}

/* Taylor's series, after taking out whole turns. If x is so large that rounding leaves far more than
   half a turn, the series would not converge, and the result is a NaN, so that the agent goes safe. */
static inline formiga_real formiga_sin(formiga_real x) {
  formiga_real sum = 1;
  x -= 2 * FORMIGA_PI * formiga_floor(x / (2 * FORMIGA_PI) + FORMIGA_R(0.5));
  if (formiga_abs(x) > 4) return FORMIGA_NAN;
  for (int n = 28; n > 0; n -= 2) sum = 1 - sum * x * x / (formiga_real)(n * (n + 1));
  return x * sum;
}

static inline formiga_real formiga_cos(formiga_real x) { return formiga_sin(x + FORMIGA_PI / 2); }
static inline formiga_real formiga_tanh(formiga_real x) { return 1 - 2 / (formiga_exp(2 * x) + 1); }

/* These three pass on a NaN, so that the agent goes safe. */
static inline formiga_real formiga_min(formiga_real a, formiga_real b) { return a < b || a != a ? a : b; }
static inline formiga_real formiga_max(formiga_real a, formiga_real b) { return a > b || a != a ? a : b; }
static inline formiga_real formiga_compare(formiga_real a, formiga_real b, int less, int same, int more) {
  if (a != a || b != b) return FORMIGA_NAN;
  return (formiga_real)(a < b ? less : a > b ? more : same);
}

/* ---- Tangents, lengths and inverse trigonometric functions. ---- */

static inline formiga_real formiga_tan(formiga_real x) { return formiga_sin(x) / formiga_cos(x); }

/* Dividing by the longer side keeps the squares from overflowing. */
static inline formiga_real formiga_hypot(formiga_real x, formiga_real y) {
  formiga_real longer = formiga_max(formiga_abs(x), formiga_abs(y));
  if (longer == 0 || !formiga_finite(longer)) return longer;
  x /= longer, y /= longer;
  return longer * formiga_sqrt(x * x + y * y);
}

/* Taylor's series, after halving the angle twice. */
static inline formiga_real formiga_atan(formiga_real x) {
  int steep = formiga_abs(x) > 1;
  formiga_real z = steep ? 1 / x : x, sum = 0;
  for (int n = 0; n < 2; n++) z /= 1 + formiga_sqrt(1 + z * z);
  for (int n = 23; n > 0; n -= 2) sum = 1 / (formiga_real)n - sum * z * z;
  return steep ? (x < 0 ? -FORMIGA_PI : FORMIGA_PI) / 2 - 4 * z * sum : 4 * z * sum;
}

/* The reciprocal tells -0 from 0, which decides the side of the cut. */
static inline int formiga_is_negative(formiga_real x) { return x < 0 || (x == 0 && 1 / x < 0); }

static inline formiga_real formiga_atan2(formiga_real y, formiga_real x) {
  formiga_real angle = x == 0 && y == 0 ? 0 : formiga_atan(y / x);
  if (!formiga_is_negative(x)) return angle;
  return formiga_is_negative(y) ? angle - FORMIGA_PI : angle + FORMIGA_PI;
}

static inline formiga_real formiga_asin(formiga_real x) { return formiga_atan2(x, formiga_sqrt((1 - x) * (1 + x))); }
static inline formiga_real formiga_acos(formiga_real x) { return formiga_atan2(formiga_sqrt((1 - x) * (1 + x)), x); }

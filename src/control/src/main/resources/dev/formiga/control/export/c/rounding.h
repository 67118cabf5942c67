/* ---- Rounding and remainders. ---- */

static inline formiga_real formiga_sign(formiga_real x) { return x > 0 ? 1 : x < 0 ? -1 : x; }
static inline formiga_real formiga_ceil(formiga_real x) { return -formiga_floor(-x); }

/* A half goes to the even neighbour. */
static inline formiga_real formiga_round(formiga_real x) {
  formiga_real low = formiga_floor(x), rest = 2 * (x - low);
  return rest > 1 || (rest == 1 && low != 2 * formiga_floor(low / 2)) ? low + 1 : low;
}

/* The remainder with the sign of b. Long division in base 2 rounds nothing. */
static inline formiga_real formiga_mod(formiga_real a, formiga_real b) {
  formiga_real rest = formiga_abs(a), size = formiga_abs(b), step = size;
  if (!formiga_finite(a) || !(size > 0)) return FORMIGA_NAN;
  while (step <= rest / 2) step *= 2;
  for (; rest >= size; step /= 2) if (rest >= step) rest -= step;
  if (rest == 0) return 0;
  if (a < 0) rest = -rest;
  return (a < 0) != (b < 0) ? rest + b : rest;
}

static inline formiga_real formiga_wrap(formiga_real x) {
  if (x >= -FORMIGA_PI && x < FORMIGA_PI) return x;
  x = formiga_mod(x, 2 * FORMIGA_PI);
  return x < FORMIGA_PI ? x : x - 2 * FORMIGA_PI;
}

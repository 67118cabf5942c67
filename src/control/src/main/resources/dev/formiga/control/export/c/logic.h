/* ---- Conditions. A NaN is passed on, unless the result does not depend on it. ---- */

static inline formiga_real formiga_if(formiga_real c, formiga_real a, formiga_real b) { return c == 0 ? b : c != c ? c : a; }
static inline formiga_real formiga_not(formiga_real a) { return formiga_if(a, 0, 1); }
static inline formiga_real formiga_and(formiga_real a, formiga_real b) {
  return b == 0 ? 0 : formiga_if(a, formiga_if(b, 1, 0), 0);
}
static inline formiga_real formiga_or(formiga_real a, formiga_real b) {
  return 1 - formiga_and(formiga_not(a), formiga_not(b));
}

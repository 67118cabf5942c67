/* The same place as x on a circle that starts at low. Whatever lies from end to the end of the
 * turn becomes low. Subtracting doubled turns is exact, however large x is. */
static inline formiga_real formiga_on_circle(formiga_real x, formiga_real low, formiga_real turn,
                                             formiga_real end) {
  formiga_real rest = formiga_abs(x - low), turns = turn;
  if (!formiga_finite(rest)) return rest;
  if (x >= low && x < end) return x;
  while (turns <= rest / 2) turns *= 2;
  for (; turns >= turn; turns /= 2) if (rest >= turns) rest -= turns;
  x = x < low ? low + turn - rest : low + rest;
  return x < end ? x : low;
}

/* The nearest point of the grid, or -1 for a state that is well outside it. With clamp, a state
 * beyond a range counts as that range's end. Each axis has its number of points and the start of
 * its listed values (-1 for a range), then its least and greatest readings, its least value,
 * and a range's spacing or a list's greatest value. */
static inline int32_t formiga_locate_axes(const formiga_real *state, int clamp) {
  int32_t index = 0;
  for (int i = 0; i < FORMIGA_AXES; i++) {
    const formiga_real *axis = formiga_axis_bounds + 4 * i;
    int32_t size = formiga_int_at(formiga_axis_points + 2 * i), best = 0;
    int32_t first = formiga_int_at(formiga_axis_points + 2 * i + 1);
    formiga_real x = state[i];
    if (!formiga_finite(x)) return -1;
    if (!clamp && (x < formiga_real_at(axis) || x > formiga_real_at(axis + 1))) return -1;
    if (first < 0) {
      formiga_real at = (x - formiga_real_at(axis + 2)) / formiga_real_at(axis + 3) + FORMIGA_R(0.5);
      best = at < 0 ? 0 : at >= (formiga_real)size ? size - 1 : (int32_t)at;
    } else if (x < formiga_real_at(axis + 2)) {
      x = formiga_real_at(axis + 2);
    } else if (x > formiga_real_at(axis + 3)) {
      x = formiga_real_at(axis + 3);
    }
    for (int32_t k = 1; first >= 0 && k < size; k++) {
      const formiga_real *values = formiga_axis_values + first;
      if (formiga_abs(formiga_real_at(values + k) - x) < formiga_abs(formiga_real_at(values + best) - x))
        best = k;
    }
    index = index * size + best;
  }
  return index;
}

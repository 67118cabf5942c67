/* The free cell at a row and column, or -1. formiga_cells lists each as row * columns + column. */
static inline int32_t formiga_locate(const formiga_real *state, int clamp) {
  formiga_real row = state[0] + FORMIGA_R(0.5), column = state[1] + FORMIGA_R(0.5);
  (void)clamp;
  if (!(row >= 0 && row < FORMIGA_R(FORMIGA_ROWS))) return -1;
  if (!(column >= 0 && column < FORMIGA_R(FORMIGA_COLUMNS))) return -1;
  int32_t cell = (int32_t)row * FORMIGA_COLUMNS + (int32_t)column, low = 0, high = FORMIGA_STATES - 1;
  while (low < high) {
    int32_t middle = low + (high - low) / 2;
    if (formiga_int_at(formiga_cells + middle) < cell) low = middle + 1;
    else high = middle;
  }
  return formiga_int_at(formiga_cells + low) == cell ? low : -1;
}

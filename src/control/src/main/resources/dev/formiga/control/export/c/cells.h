/* The index of a free cell, or -1. formiga_cells lists each as row * columns + column. */
static inline int32_t formiga_cell_at(int32_t row, int32_t column) {
  if (row < 0 || row >= FORMIGA_ROWS || column < 0 || column >= FORMIGA_COLUMNS) return -1;
  int32_t cell = row * FORMIGA_COLUMNS + column, low = 0, high = FORMIGA_CELLS - 1;
  while (low < high) {
    int32_t middle = low + (high - low) / 2;
    if (formiga_int_at(formiga_cells + middle) < cell) low = middle + 1;
    else high = middle;
  }
  return formiga_int_at(formiga_cells + low) == cell ? low : -1;
}

/* The nearest free cell whose centre is within FORMIGA_REACH rows and columns, or -1. */
static inline int32_t formiga_locate_cell(formiga_real row, formiga_real column) {
  if (!(row > -FORMIGA_REACH && row < FORMIGA_R(FORMIGA_ROWS))) return -1;
  if (!(column > -FORMIGA_REACH && column < FORMIGA_R(FORMIGA_COLUMNS))) return -1;
  int32_t best = formiga_cell_at((int32_t)(row + FORMIGA_R(0.5)), (int32_t)(column + FORMIGA_R(0.5)));
  if (best >= 0) return best;
  formiga_real least = 2;
  for (int corner = 0; corner < 4; corner++) {
    int32_t r = (int32_t)(row + 1) - corner / 2, c = (int32_t)(column + 1) - corner % 2;
    int32_t cell = formiga_cell_at(r, c);
    formiga_real down = formiga_abs(row - (formiga_real)r), across = formiga_abs(column - (formiga_real)c);
    formiga_real distance = down * down + across * across;
    if (down >= FORMIGA_REACH || across >= FORMIGA_REACH || distance >= least || cell < 0) continue;
    least = distance;
    best = cell;
  }
  return best;
}

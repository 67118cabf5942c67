/* Writes the row and the column of a position, which is in metres in the map's frame, to a state. */
static inline void formiga_set_position(formiga_real *state, formiga_real x, formiga_real y) {
  x -= FORMIGA_ORIGIN_X;
  y -= FORMIGA_ORIGIN_Y;
  state[0] = (FORMIGA_MAP_HEIGHT - y * FORMIGA_YAW_COS + x * FORMIGA_YAW_SIN) / FORMIGA_CELL - FORMIGA_R(0.5);
  state[1] = (x * FORMIGA_YAW_COS + y * FORMIGA_YAW_SIN) / FORMIGA_CELL - FORMIGA_R(0.5);
}

/* A named state is its position in the list. Any other number gives -1. */
static inline int32_t formiga_locate(const formiga_real *state, int clamp) {
  (void)clamp;
  if (!(state[0] >= 0 && state[0] < FORMIGA_R(FORMIGA_STATES))) return -1;
  int32_t index = (int32_t)state[0];
  return (formiga_real)index == state[0] ? index : -1;
}

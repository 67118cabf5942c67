/* Returns 0 for any finite state, and -1 for any other. */
static inline int32_t formiga_locate(const formiga_real *state, int clamp) {
  (void)clamp;
  for (int i = 0; i < FORMIGA_STATE_VARIABLES; i++) if (!formiga_finite(state[i])) return -1;
  return 0;
}

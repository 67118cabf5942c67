/* Any finite state will do: 0, or else -1. */
static inline int32_t formiga_locate(const formiga_real *state, int clamp) {
  (void)clamp;
  for (int i = 0; i < FORMIGA_STATE_VARIABLES; i++) if (!formiga_finite(state[i])) return -1;
  return 0;
}


/* The units of probability that a row gives to an action. A blocked action has none. */
static inline int32_t formiga_units(const formiga_agent *agent, const int32_t *row, int32_t u) {
  int32_t upper = u == FORMIGA_ACTIONS - 1 ? FORMIGA_ONE : formiga_int_at(row + u);
#if FORMIGA_BLOCKS
  if (agent->blocked[u >> 3] >> (u & 7) & 1) return 0;
#endif
  (void)agent;
  return upper - (u == 0 ? 0 : formiga_int_at(row + u - 1));
}

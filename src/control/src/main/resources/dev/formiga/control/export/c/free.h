/* ---- The draw among free actions. The blocked ones are left out, the others keep their
 * proportions, and the agent stays if none of them has weight. ---- */

static inline void formiga_block(formiga_agent *agent, int32_t action, int blocked) {
  if (action < 0 || action >= FORMIGA_ACTIONS) return;
  uint8_t bit = (uint8_t)(1 << (action & 7)), *bits = agent->blocked + (action >> 3);
  *bits = (uint8_t)(blocked ? *bits | bit : *bits & ~bit);
}

static inline int formiga_sample_free(formiga_agent *agent, const int32_t *row) {
  int32_t draw = formiga_draw(agent), total = 0;
  if (formiga_int_at(row) < 0) return 0;
  for (int32_t u = 0; u < FORMIGA_ACTIONS; u++) total += formiga_units(agent, row, u);
  int32_t left = (int32_t)((int64_t)draw * total >> 30);
  for (int32_t u = 0; u < FORMIGA_ACTIONS; u++) {
    left -= formiga_units(agent, row, u);
    if (left < 0) return formiga_choose(agent, u);
  }
#ifdef FORMIGA_STAY
  if (!(agent->blocked[FORMIGA_STAY >> 3] >> (FORMIGA_STAY & 7) & 1)) return formiga_choose(agent, FORMIGA_STAY);
#endif
  return 0;
}

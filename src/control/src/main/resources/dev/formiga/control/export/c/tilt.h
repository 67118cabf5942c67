/* ---- Feedback: c(u) is proportional to row(u) exp(zeta g(u)). ---- */

/* An action's weight. The g of the most favoured action is subtracted, so exp cannot overflow. */
static inline formiga_real formiga_weight(const formiga_agent *agent, const int32_t *row,
    const formiga_real *g, formiga_real zeta, int32_t top, int32_t u) {
  int32_t units = formiga_units(agent, row, u);
  if (units == 0) return 0;
  return (formiga_real)units * formiga_exp(zeta * (formiga_real_at(g + u) - formiga_real_at(g + top)));
}

/* The change from a planned to a tilted probability, cut at a least and a greatest probability. */
static inline formiga_real formiga_change(formiga_real planned, formiga_real tilted,
    const formiga_real *bounds) {
  formiga_real least = formiga_min(planned, formiga_real_at(bounds));
  formiga_real greatest = formiga_max(planned, formiga_real_at(bounds + 1));
  return formiga_max(least, formiga_min(greatest, tilted)) - planned;
}

/* With bounds, the rises or the falls are scaled down so that they balance. Without, pass NULL. */
static inline int formiga_sample_tilted(formiga_agent *agent, const int32_t *row,
    const formiga_real *g, const formiga_real *bounds, formiga_real zeta) {
  formiga_real sum = 0, units = 0, rises = 0, falls = 0, total = 0;
  int32_t top = -1, last = 0;
  if (formiga_int_at(row) < 0) return 0;
  for (int32_t u = 0; u < FORMIGA_ACTIONS; u++) {
    if (formiga_units(agent, row, u) == 0) continue;
    if (top < 0 || zeta * (formiga_real_at(g + u) - formiga_real_at(g + top)) > 0) top = u;
  }
#if FORMIGA_BLOCKS
  if (top < 0) return formiga_sample_free(agent, row);
#endif
  for (int32_t u = 0; u < FORMIGA_ACTIONS; u++) sum += formiga_weight(agent, row, g, zeta, top, u);
  for (int32_t u = 0; bounds && u < FORMIGA_ACTIONS; u++)
    units += (formiga_real)formiga_units(agent, row, u);
  for (int32_t u = 0; bounds && u < FORMIGA_ACTIONS; u++) {
    formiga_real change = formiga_change((formiga_real)formiga_units(agent, row, u) / units,
        formiga_weight(agent, row, g, zeta, top, u) / sum, bounds + 2 * u);
    if (change > 0) rises += change;
    else falls -= change;
  }
  int32_t draw = formiga_draw(agent);
  for (int32_t u = 0; u < FORMIGA_ACTIONS; u++) {
    formiga_real chance = formiga_weight(agent, row, g, zeta, top, u) / sum;
    if (bounds) {
      formiga_real planned = (formiga_real)formiga_units(agent, row, u) / units;
      formiga_real change = formiga_change(planned, chance, bounds + 2 * u);
      if (change > 0 && rises > falls) change *= falls / rises;
      if (change < 0 && falls > rises) change *= rises / falls;
      chance = planned + change;
    }
    if (!(chance > 0)) continue;
    last = u;
    total += chance;
    if (draw < (int32_t)(total * FORMIGA_R(FORMIGA_ONE) + FORMIGA_R(0.5))) break;
  }
  return formiga_choose(agent, last);
}

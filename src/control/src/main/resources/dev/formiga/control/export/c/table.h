/* ---- Sampling a table. A row holds running totals of probability in units of 2^-30, and a draw
 * of 30 bits picks the action whose number is the count of totals at or below it. A row that
 * begins with -1 allows no action. ---- */

#define FORMIGA_WIDTH (FORMIGA_ACTIONS > 1 ? FORMIGA_ACTIONS - 1 : 1)

static inline int formiga_choose(formiga_agent *agent, int32_t action) {
  const formiga_real *point = formiga_action_points + action * FORMIGA_ACTION_VARIABLES;
  for (int i = 0; i < FORMIGA_ACTION_VARIABLES; i++) agent->action[i] = formiga_real_at(point + i);
  return 1;
}

static inline int formiga_sample_row(formiga_agent *agent, const int32_t *row) {
  int32_t draw = formiga_draw(agent), action = 0;
  if (formiga_int_at(row) < 0) return 0;
  while (action < FORMIGA_WIDTH && formiga_int_at(row + action) <= draw) action++;
  return formiga_choose(agent, action);
}

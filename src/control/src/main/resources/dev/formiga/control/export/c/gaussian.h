/* ---- Sampling u ~ Normal(K phi + k, L L'). Define FORMIGA_NORMAL(agent) to supply standard
 * normal numbers of your own. ---- */

/* Box and Muller's transform of two uniform numbers, the first never 0. */
static inline formiga_real formiga_normal(formiga_agent *agent) {
  formiga_real radius = ((formiga_real)formiga_draw(agent) + FORMIGA_R(0.5)) / FORMIGA_R(FORMIGA_ONE);
  formiga_real turn = (formiga_real)formiga_draw(agent) / FORMIGA_R(FORMIGA_ONE);
  return formiga_sqrt(-2 * formiga_log(radius)) * formiga_sin(2 * FORMIGA_PI * turn);
}
#ifndef FORMIGA_NORMAL
#define FORMIGA_NORMAL(agent) formiga_normal(agent)
#endif

/* A block has, for each action variable, its row of K, its entry of k, then its row of L. bounds
 * has each variable's least and greatest value, or is NULL. shift has what
 * feedback adds to each mean, or is NULL. scale has what multiplies each row of L, or is NULL. A
 * variable whose scale is not finite and above 0 takes its mean. */
static inline int formiga_sample_gaussian(formiga_agent *agent, const formiga_real *block,
    const formiga_real *phi, int32_t features, const formiga_real *bounds, const formiga_real *shift,
    const formiga_real *scale) {
  int32_t width = features + 1 + FORMIGA_ACTION_VARIABLES;
  formiga_real *u = agent->action;
  for (int i = 0; i < FORMIGA_ACTION_VARIABLES; i++) {
    u[i] = formiga_real_at(block + i * width + features);
    for (int32_t k = 0; k < features; k++) u[i] += formiga_real_at(block + i * width + k) * phi[k];
    if (!formiga_finite(u[i])) return 0;
    if (shift) u[i] += shift[i];
  }
  for (int k = 0; k < FORMIGA_ACTION_VARIABLES; k++) {
    formiga_real noise = FORMIGA_NORMAL(agent);
    for (int i = k; i < FORMIGA_ACTION_VARIABLES; i++) {
      formiga_real factor = formiga_real_at(block + i * width + features + 1 + k);
      if (!scale) u[i] += factor * noise;
      else if (scale[i] > 0 && formiga_finite(scale[i])) u[i] += scale[i] * factor * noise;
    }
    if (bounds)
      u[k] = formiga_max(formiga_real_at(bounds + 2 * k), formiga_min(formiga_real_at(bounds + 2 * k + 1), u[k]));
    if (!formiga_finite(u[k])) return 0;
  }
  return 1;
}

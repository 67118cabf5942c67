/* Whether a state is near enough to one step of the path for the law to hold. The step has each
 * variable's planned value, and then how far it may be from that. */
static inline int formiga_near_path(const formiga_real *planned, const formiga_real *state) {
  for (int i = 0; i < FORMIGA_STATE_VARIABLES; i++, planned += 2)
    if (!(formiga_abs(state[i] - formiga_real_at(planned)) <= formiga_real_at(planned + 1))) return 0;
  return 1;
}

/* ---- The duty cycle. ---- */

/* The step of the law that applies at step t of a run, or -1 before the first and after the last. */
static inline int32_t formiga_law_step(int64_t t) {
  if (t < FORMIGA_FIRST_STEP) return -1;
  t -= FORMIGA_FIRST_STEP;
  if (t < FORMIGA_STEPS) return (int32_t)t;
  if (!FORMIGA_REPEATS) return -1;
  return FORMIGA_STEPS - FORMIGA_LOOP_STEPS + (int32_t)(t % FORMIGA_LOOP_STEPS);
}

/* Under a nominal safe action, the agent acts by its own clock at each step that brings no frame. */
static inline int formiga_keeps_time(const formiga_agent *agent) {
  return FORMIGA_NOMINAL && agent->period > 0;
}

static inline void formiga_tick(formiga_agent *agent, uint32_t micros) {
  agent->now += 1000 * (int64_t)(uint32_t)(micros - agent->micros);
  agent->micros = micros;
}

static inline formiga_outcome formiga_fall_back(formiga_agent *agent, const formiga_real *state) {
  int32_t step = formiga_law_step(agent->step);
  int applies = formiga_safe_action(agent, step < 0 ? FORMIGA_STEPS - 1 : step, state);
  agent->acting = 0;
  if (!applies && agent->released) return FORMIGA_KEEP;
  agent->released = !applies;
  agent->safe_in_force = 1;
  return applies ? FORMIGA_SAFE : FORMIGA_RELEASE;
}

static inline int formiga_decide(formiga_agent *agent, const formiga_frame *frame, const formiga_real *state) {
#if FORMIGA_ACTIONS > 0
  if (frame->kind == FORMIGA_LAW_FRAME) {
    uint32_t draw = (uint32_t)formiga_draw(agent);
    uint16_t action = 0;
    while (action < frame->count && formiga_u32(frame->payload + 4 * action) <= draw) action++;
    return formiga_choose(agent, action);
  }
#endif
#ifdef FORMIGA_NO_LAW
  (void)agent, (void)frame, (void)state;
  return 0;
#else
  int32_t step = formiga_law_step(frame->step);
  formiga_real zeta = frame->kind == FORMIGA_TILT_FRAME ? formiga_f32(frame->payload) : 0;
  return step >= 0 && formiga_law(agent, step, state, zeta);
#endif
}

static inline formiga_outcome formiga_on_frame(formiga_agent *agent, const formiga_frame *frame,
    const formiga_real *state) {
  formiga_real shared[FORMIGA_STATE_VARIABLES ? FORMIGA_STATE_VARIABLES : 1] = {0};
  if (frame->kind == FORMIGA_STATE_FRAME) {
    for (int i = 0; i < FORMIGA_STATE_VARIABLES; i++) shared[i] = formiga_f32(frame->payload + 4 * i);
    state = shared;
  }
  agent->step = frame->step;
  agent->period = frame->period;
  agent->due = agent->gate.last_arrival - (int64_t)(agent->gate.delays.delay * (float)frame->period);
  agent->step_ends = agent->due + 2 * agent->period - (agent->period >> 2);
  if (frame->kind < FORMIGA_CLOCK_FRAME || agent->halted || !formiga_decide(agent, frame, state))
    return agent->safe_in_force && !formiga_keeps_time(agent) ? FORMIGA_KEEP : formiga_fall_back(agent, state);
  agent->watchdog = agent->now + formiga_timeout(agent->period);
  agent->acting = 1;
  agent->safe_in_force = agent->released = 0;
  return FORMIGA_ACT;
}

static inline void formiga_init(formiga_agent *agent, uint32_t micros, uint64_t seed) {
  volatile uint8_t *bytes = (volatile uint8_t *)agent; /* Otherwise a compiler may call memset. */
  for (size_t i = 0; i < sizeof *agent; i++) bytes[i] = 0;
  agent->micros = micros;
  agent->period = agent->step_ends = FORMIGA_PERIOD_NS;
  agent->random[1] = (uint32_t)seed;
  agent->random[2] = (uint32_t)(seed >> 32);
  agent->random[3] = 1;
  for (uint8_t i = 0; i < 16; i++) formiga_random(agent); /* This makes similar seeds diverge. */
}

static inline formiga_outcome formiga_receive(formiga_agent *agent, uint32_t micros,
    const formiga_real *state, const uint8_t *message, size_t length, int retained) {
  formiga_frame frame;
  formiga_tick(agent, micros);
  if (retained || !formiga_decode(&frame, message, length) || !formiga_admit(&agent->gate, &frame, agent->now))
    return formiga_poll(agent, micros, state);
  return formiga_on_frame(agent, &frame, state);
}

static inline formiga_outcome formiga_poll(formiga_agent *agent, uint32_t micros,
    const formiga_real *state) {
  formiga_tick(agent, micros);
  if (formiga_keeps_time(agent) && agent->now >= agent->step_ends) {
    int64_t passed = 1 + (agent->now - agent->step_ends) / agent->period;
    agent->step_ends += passed * agent->period;
    agent->step = (int64_t)((uint64_t)agent->step + (uint64_t)passed);
    return formiga_fall_back(agent, state);
  }
  if (agent->safe_in_force || (agent->acting && !agent->halted && agent->now < agent->watchdog)) return FORMIGA_KEEP;
  if (agent->acting && !formiga_keeps_time(agent))
    agent->step = (int64_t)((uint64_t)agent->step + (uint64_t)((agent->now - agent->due) / agent->period));
  return formiga_fall_back(agent, state);
}

static inline void formiga_round_trip(formiga_agent *agent, uint32_t micros) {
  agent->gate.round_trip = micros;
}

static inline void formiga_halt(formiga_agent *agent, int halted) { agent->halted = halted != 0; }

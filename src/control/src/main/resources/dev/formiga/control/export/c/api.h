/* The type of states and actions. Define it as float where double is slow. */
#ifndef FORMIGA_REAL
#define FORMIGA_REAL double
#endif
typedef FORMIGA_REAL formiga_real;

/* Microseconds without a fresh frame before the agent goes safe. 0 stands for three periods and
 * at least 100 ms. */
#ifndef FORMIGA_TIMEOUT_US
#define FORMIGA_TIMEOUT_US 0
#endif

/* What a call asks of the actuator. */
typedef enum {
  FORMIGA_KEEP,   /* nothing new */
  FORMIGA_ACT,    /* apply agent.action, which the law drew */
  FORMIGA_SAFE,   /* apply agent.action, the safe action */
  FORMIGA_RELEASE /* the agent went safe and has nothing to apply */
} formiga_outcome;

/* How long frames wait on their way, and how this clock drifts from the sender's, in periods. An
 * offset is how much longer a frame took than the quickest of the window before. */
typedef struct {
  float delay, periods_since_no_delay, drift;
  float offset, least_offset, greatest_offset, periods_since_least, window_periods;
  uint8_t late, may_realign, drift_samples, window_frames, window_had_slow_link, last_window_was_steady;
} formiga_delay_estimator;

/* Which broadcaster is followed. Times are nanoseconds, but the round trip is in microseconds. */
typedef struct {
  int64_t period, last_arrival, acted_step;
  uint32_t run, term, sender, sequence, former_run, former_sequence, round_trip;
  uint8_t following, idle, has_former;
  formiga_delay_estimator delays;
} formiga_gate;

/* One agent. You may read action and step; the other fields are private. */
typedef struct {
  formiga_real action[FORMIGA_ACTION_VARIABLES ? FORMIGA_ACTION_VARIABLES : 1];
  int64_t step;
  int64_t now, period, due, watchdog, step_ends;
  uint32_t micros, random[4];
  uint8_t acting, safe_in_force, released, halted;
#if FORMIGA_BLOCKS
  uint8_t blocked[(FORMIGA_ACTIONS + 7) / 8];
#endif
  formiga_gate gate;
} formiga_agent;

/* In all of these, micros is a steady count of microseconds, which may wrap around. state holds
 * FORMIGA_STATE_VARIABLES fresh readings, or is NULL if there are none. Call none of them from an
 * interrupt while another may be running. */

/* Sets up an agent. No two agents may have the same seed, or they would act as one. */
static inline void formiga_init(formiga_agent *agent, uint32_t micros, uint64_t seed);

/* Takes a message of the topic formiga/<fleet>/frame as it arrives, then does as formiga_poll. */
static inline formiga_outcome formiga_receive(formiga_agent *agent, uint32_t micros,
    const formiga_real *state, const uint8_t *message, size_t length, int retained);

/* Runs the watchdog. Call it several times a period, and at least once an hour. */
static inline formiga_outcome formiga_poll(formiga_agent *agent, uint32_t micros,
    const formiga_real *state);

/* Takes the microseconds of the latest round trip to the broker, such as an MQTT ping's. Frames
 * count as late while it is over the timeout less a period. */
static inline void formiga_round_trip(formiga_agent *agent, uint32_t micros);

/* While halted, the agent is safe from the next call on, whatever frames come. */
static inline void formiga_halt(formiga_agent *agent, int halted);

#if FORMIGA_BLOCKS
/* Says whether an action, such as FORMIGA_U_east, is blocked. It holds until the next call for that
 * action. The agent draws among the actions that are free. */
static inline void formiga_block(formiga_agent *agent, int32_t action, int blocked);
#endif

/* ---- The gate follows one broadcaster at a time, and lets each of its frames through once, in
 * order and on time. ---- */

#define FORMIGA_SECOND INT64_C(1000000000)

static inline int64_t formiga_longer(int64_t a, int64_t b) { return a > b ? a : b; }

static inline int64_t formiga_timeout(int64_t period) {
  if (FORMIGA_TIMEOUT_US > 0) return 1000 * (int64_t)(FORMIGA_TIMEOUT_US);
  return formiga_longer(3 * period, FORMIGA_SECOND / 10);
}

/* Whether a sequence number, which wraps around, is later than another. */
static inline int formiga_after(uint32_t sequence, uint32_t other) {
  return (uint32_t)(sequence - other - 1) < UINT32_C(0x7FFFFFFF);
}

static inline float formiga_positive_part(float value) { return value > 0 ? value : 0; }

static inline void formiga_begin_window(formiga_delay_estimator *delays, int after_steady_window) {
  delays->last_window_was_steady = (uint8_t)after_steady_window;
  delays->window_periods = 0;
  delays->window_frames = delays->window_had_slow_link = 0;
}

/* The quickest frames of two steady windows give the drift, if they differ by at most 1/16. A
 * faster change is one of delay. */
static inline void formiga_end_window(formiga_delay_estimator *delays, float tolerance) {
  int steady = delays->greatest_offset - delays->least_offset <= tolerance;
  float slope = delays->least_offset / delays->window_periods, measured = delays->drift + slope;
  delays->offset -= delays->least_offset;
  if (steady && delays->last_window_was_steady && measured >= -0.0625f && measured <= 0.0625f) {
    if (delays->drift_samples < 4) delays->drift_samples++;
    float correction = slope / delays->drift_samples;
    delays->drift += correction;
    delays->offset -= correction * delays->periods_since_least;
    if (delays->drift_samples == 1) /* until now, all of the drift was taken for delay */
      delays->delay = formiga_positive_part(delays->delay - correction * delays->periods_since_no_delay);
  }
  float least_delay = formiga_positive_part(delays->delay - formiga_positive_part(delays->offset));
  if (least_delay <= tolerance) delays->delay -= least_delay < tolerance / 2 ? least_delay : tolerance / 2;
  else if (delays->may_realign && steady && !delays->window_had_slow_link) delays->delay -= least_delay;
  formiga_begin_window(delays, steady);
}

/* delay' = max(0, delay + passed - sent * (1 + drift + 1/1024)), in periods. The 1/1024 is left out
 * while frames are late, so that no amount of waiting makes a grown delay acceptable. */
static inline int formiga_on_time(formiga_delay_estimator *delays, float sent, float passed,
    float tolerance, int slow_link, int new_sender) {
  float change = passed - sent - sent * delays->drift, allowance = delays->late ? 0 : 1.0f / 1024;
  if (sent > 64 * tolerance) { /* after so long a gap, the drift may have changed */
    allowance = 0.0625f - delays->drift;
    formiga_begin_window(delays, 0);
  }
  delays->delay = formiga_positive_part(delays->delay + change - sent * allowance);
  delays->periods_since_no_delay = delays->delay > 0 ? delays->periods_since_no_delay + sent : 0;
  if (!delays->late) delays->may_realign = slow_link || new_sender;
  delays->offset += change;
  delays->window_periods += sent;
  delays->periods_since_least += sent;
  if (delays->window_frames == 0 || delays->offset > delays->greatest_offset)
    delays->greatest_offset = delays->offset;
  if (delays->window_frames == 0 || delays->offset < delays->least_offset) {
    delays->least_offset = delays->offset;
    delays->periods_since_least = 0;
  }
  if (delays->window_frames < 8) delays->window_frames++;
  if (slow_link) delays->window_had_slow_link = 1;
  if (delays->window_frames == 8 && delays->window_periods >= 8 * tolerance)
    formiga_end_window(delays, tolerance);
  delays->late = delays->delay > tolerance;
  return !delays->late;
}

static inline void formiga_remember(formiga_gate *gate, const formiga_frame *frame) {
  gate->run = frame->run;
  gate->term = frame->term;
  gate->sender = frame->sender;
  gate->sequence = frame->sequence;
  gate->period = frame->period;
  gate->idle = frame->kind < FORMIGA_CLOCK_FRAME;
  if (frame->kind == FORMIGA_STOPPED_FRAME || frame->kind == FORMIGA_FINISHED_FRAME)
    gate->acted_step = INT64_MAX; /* the run has no more steps */
}

/* Whether a sound frame that has just arrived is fresh. */
static inline int formiga_admit(formiga_gate *gate, const formiga_frame *frame, int64_t now) {
  int idle = frame->kind < FORMIGA_CLOCK_FRAME, on_time = 1;
  int same_sender = gate->following && frame->sender == gate->sender;
  int same_run = gate->following && frame->run == gate->run;
  int silent = !gate->following || now - gate->last_arrival >= formiga_timeout(gate->period);
  int outranks = frame->term != gate->term ? frame->term > gate->term : frame->sender > gate->sender;
  if (same_sender && frame->sequence == gate->sequence && idle && !gate->idle) {
    formiga_remember(gate, frame); /* a stop does not wait for the next period */
    return 1;
  }
  if (same_sender || same_run) {
    if (!formiga_after(frame->sequence, gate->sequence)) return 0;
  } else if (gate->has_former && frame->run == gate->former_run) {
    if (!formiga_after(frame->sequence, gate->former_sequence)) return 0;
  }
  if (!same_sender && !silent && !outranks) return 0;
  int64_t period = frame->period, spare = formiga_timeout(period) - period;
  int slow_link = 1000 * (int64_t)gate->round_trip > formiga_longer(period, spare);
  if ((same_sender || same_run) && period == gate->period) {
    float passed = (float)(now - gate->last_arrival) / (float)period;
    float tolerance = (float)formiga_longer(period, spare - period) / (float)period;
    on_time = formiga_on_time(&gate->delays, (float)(frame->sequence - gate->sequence), passed,
        tolerance, slow_link, !same_sender);
  } else {
    gate->delays.delay = gate->delays.periods_since_no_delay = 0;
    gate->delays.late = 0;
    formiga_begin_window(&gate->delays, 0);
  }
  if (!same_run) {
    gate->has_former = gate->following;
    gate->former_run = gate->run;
    gate->former_sequence = gate->sequence;
    gate->acted_step = -1;
  }
  formiga_remember(gate, frame);
  gate->following = 1;
  gate->last_arrival = now;
  if (!on_time || slow_link) return 0;
  if (idle) return 1;
  if (frame->step <= gate->acted_step) return 0;
  gate->acted_step = frame->step;
  return 1;
}

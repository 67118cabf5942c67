/* ---- The gate follows one broadcaster at a time, and lets each of its frames through once, in
 * order and on time. ---- */

#define FORMIGA_SECOND INT64_C(1000000000)

static inline int64_t formiga_least(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t formiga_most(int64_t a, int64_t b) { return a > b ? a : b; }

static inline int64_t formiga_timeout(int64_t period) {
  if (FORMIGA_TIMEOUT_US > 0) return 1000 * (int64_t)(FORMIGA_TIMEOUT_US);
  return formiga_most(3 * period, FORMIGA_SECOND / 10);
}

/* Whether a sequence number, which wraps around, is later than another. */
static inline int formiga_after(uint32_t sequence, uint32_t other) {
  return (uint32_t)(sequence - other - 1) < UINT32_C(0x7FFFFFFF);
}

/* due' = min(arrival, due + periods * period * (1 + 1/1024)). A delay that holds steady for ten
 * frames, ten periods and a second is no queue but a longer path, and becomes the new normal. */
static inline int formiga_on_time(formiga_gate *gate, uint32_t periods, int64_t now) {
  int64_t period = gate->period;
  int64_t tolerance = formiga_most(period, formiga_timeout(period) - 2 * period);
  int64_t sent = formiga_least(periods, (INT64_MAX >> 2) / period) * period;
  gate->due += formiga_least(now - gate->due, sent + (sent >> 10));
  int64_t delay = now - gate->due;
  if (delay > tolerance) {
    gate->least = formiga_least(gate->least, delay);
    gate->most = formiga_most(gate->most, delay);
    if (!gate->delayed || gate->most - gate->least > tolerance) {
      gate->delayed = 1;
      gate->delayed_since = now;
      gate->delayed_frames = 0;
      gate->least = gate->most = delay;
    }
    if (gate->delayed_frames < 10) gate->delayed_frames++;
    if (gate->delayed_frames < 10) return 0;
    if (now - gate->delayed_since < formiga_most(FORMIGA_SECOND, 10 * period)) return 0;
    gate->due += gate->least;
  }
  gate->delayed = 0;
  return 1;
}

static inline void formiga_note(formiga_gate *gate, const formiga_frame *frame) {
  gate->run = frame->run;
  gate->term = frame->term;
  gate->sender = frame->sender;
  gate->sequence = frame->sequence;
  gate->period = frame->period;
  gate->idle = frame->kind < FORMIGA_CLOCK_FRAME;
}

/* Whether a sound frame that has just arrived is fresh. */
static inline int formiga_admit(formiga_gate *gate, const formiga_frame *frame, int64_t now) {
  int idle = frame->kind < FORMIGA_CLOCK_FRAME, on_time = 1;
  int same_sender = gate->following && frame->sender == gate->sender;
  int same_run = gate->following && frame->run == gate->run;
  int silent = !gate->following || now - gate->heard >= formiga_timeout(gate->period);
  int outranks = frame->term != gate->term ? frame->term > gate->term : frame->sender > gate->sender;
  if (same_sender && frame->sequence == gate->sequence && idle && !gate->idle) {
    formiga_note(gate, frame); /* a stop does not wait for the next period */
    return 1;
  }
  if (same_sender || same_run) {
    if (!formiga_after(frame->sequence, gate->sequence)) return 0;
  } else if (gate->has_former && frame->run == gate->former_run) {
    if (!formiga_after(frame->sequence, gate->former_sequence)) return 0;
  }
  if (!same_sender && !silent && !outranks) return 0;
  if ((same_sender || same_run) && frame->period == gate->period) {
    on_time = formiga_on_time(gate, frame->sequence - gate->sequence, now);
  } else {
    gate->due = now;
    gate->delayed = 0;
  }
  if (!same_run) {
    gate->has_former = gate->following;
    gate->former_run = gate->run;
    gate->former_sequence = gate->sequence;
    gate->acted_step = -1;
  }
  formiga_note(gate, frame);
  gate->following = 1;
  gate->heard = now;
  if (!on_time || idle) return on_time;
  if (frame->step <= gate->acted_step) return 0;
  gate->acted_step = frame->step;
  return 1;
}

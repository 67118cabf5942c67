/* ---- The frame. Numbers are little-endian.
 * 0      1      2       4     8      12       16         20       24     32       40
 * | 0xF1 | kind | count | run | term | sender | sequence | period | step | digest | 4 count | CRC-32 |
 * ---- */

/* The kinds before FORMIGA_CLOCK_FRAME all ask for the safe action. */
enum { FORMIGA_STOPPED_FRAME = 0, FORMIGA_FINISHED_FRAME = 2 };
enum { FORMIGA_CLOCK_FRAME = 5, FORMIGA_STATE_FRAME, FORMIGA_LAW_FRAME, FORMIGA_TILT_FRAME };

typedef struct {
  const uint8_t *payload;
  int64_t period, step;
  uint32_t run, term, sender, sequence;
  uint16_t count;
  uint8_t kind;
} formiga_frame;

static inline uint32_t formiga_u32(const uint8_t *at) {
  return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline formiga_real formiga_f32(const uint8_t *at) {
  union { uint32_t bits; float value; } number;
  number.bits = formiga_u32(at);
  return (formiga_real)number.value;
}

static inline uint32_t formiga_crc32(const uint8_t *bytes, size_t length) {
  uint32_t crc = UINT32_C(0xFFFFFFFF);
  while (length--) {
    crc ^= *bytes++;
    for (uint8_t bit = 0; bit < 8; bit++) crc = crc & 1 ? crc >> 1 ^ UINT32_C(0xEDB88320) : crc >> 1;
  }
  return ~crc;
}

static inline int formiga_payload_fits(const formiga_frame *frame) {
  int32_t count = frame->kind == FORMIGA_STATE_FRAME ? FORMIGA_STATE_VARIABLES
      : frame->kind == FORMIGA_LAW_FRAME ? FORMIGA_ACTIONS - 1
      : frame->kind == FORMIGA_TILT_FRAME;
  uint32_t before = 0;
  if (frame->count != count) return 0;
  for (uint16_t i = 0; i < frame->count; i++) {
    uint32_t bits = formiga_u32(frame->payload + 4 * i);
    if (frame->kind != FORMIGA_LAW_FRAME) {
      if ((bits >> 23 & 0xFF) == 0xFF) return 0; /* not finite */
    } else if (bits < before || bits > (uint32_t)FORMIGA_ONE) {
      return 0;
    }
    before = bits;
  }
  return 1;
}

/* Whether a message is a sound frame for this controller. */
static inline int formiga_decode(formiga_frame *frame, const uint8_t *message, size_t length) {
  if (length < 44 || message[0] != 0xF1 || message[1] > FORMIGA_TILT_FRAME) return 0;
  frame->kind = message[1];
  frame->count = (uint16_t)(formiga_u32(message) >> 16);
  if (frame->count > 1024 || length != 44 + 4 * (size_t)frame->count) return 0;
  if (formiga_u32(message + length - 4) != formiga_crc32(message, length - 4)) return 0;
  if (formiga_u32(message + 32) != FORMIGA_DIGEST_0 || formiga_u32(message + 36) != FORMIGA_DIGEST_1) return 0;
  uint32_t period = formiga_u32(message + 20);
  if (period < 100 || period > UINT32_C(3600000000) || message[31] > 0x7F) return 0;
  frame->run = formiga_u32(message + 4);
  frame->term = formiga_u32(message + 8);
  frame->sender = formiga_u32(message + 12);
  frame->sequence = formiga_u32(message + 16);
  frame->period = 1000 * (int64_t)period;
  frame->step = (int64_t)((uint64_t)formiga_u32(message + 28) << 32 | formiga_u32(message + 24));
  frame->payload = message + 40;
  return formiga_payload_fits(frame);
}

/* ---- Tables. An AVR would copy constants into RAM, so there they stay in flash. ---- */

#ifdef __AVR__
#define FORMIGA_FLASH __attribute__((__progmem__))
#define FORMIGA_READER(name, type) \
  static inline type name(const type *at) { \
    union { type value; uint8_t bytes[sizeof(type)]; } copy; \
    for (uint8_t i = 0; i < sizeof(type); i++) \
      __asm__ __volatile__("lpm %0, Z+" : "=r"(copy.bytes[i]), "+z"(at)); \
    return copy.value; \
  }
#else
#define FORMIGA_FLASH
#define FORMIGA_READER(name, type) \
  static inline type name(const type *at) { return *at; }
#endif
FORMIGA_READER(formiga_int_at, int32_t)
FORMIGA_READER(formiga_real_at, formiga_real)

#define FORMIGA_ONE INT32_C(0x40000000) /* probability 1 */
#define FORMIGA_R(number) ((formiga_real)(number))

static inline int formiga_finite(formiga_real x) { return x - x == 0; }
static inline formiga_real formiga_abs(formiga_real x) { return x < 0 ? -x : x; }

/* ---- Random bits. Define FORMIGA_RANDOM(agent) to supply 32 of your own at a time. ---- */

/* Chris Doty-Humphrey's small fast counting generator, sfc32. */
static inline uint32_t formiga_random(formiga_agent *agent) {
  uint32_t *s = agent->random, bits = s[0] + s[1] + s[3]++;
  s[0] = s[1] ^ (s[1] >> 9);
  s[1] = s[2] + (s[2] << 3);
  s[2] = ((s[2] << 21) | (s[2] >> 11)) + bits;
  return bits;
}
#ifndef FORMIGA_RANDOM
#define FORMIGA_RANDOM(agent) formiga_random(agent)
#endif

static inline int32_t formiga_draw(formiga_agent *agent) {
  (void)agent;
  return (int32_t)((uint32_t)FORMIGA_RANDOM(agent) >> 2);
}

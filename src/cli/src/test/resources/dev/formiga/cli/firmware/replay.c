/* Plays a script of frames and polls to an exported agent, and prints what reaches the actuator.
 * A computer reads the script from standard input; an AVR has it in flash and prints on its UART. */
#include <stdint.h>

static uint32_t word = 2463534242u;
static uint32_t xorshift(void) {
  word ^= word << 13;
  word ^= word >> 17;
  return word ^= word << 5;
}
#define FORMIGA_RANDOM(agent) xorshift()
#define FORMIGA_NORMAL(agent) ((formiga_real)(xorshift() >> 8) / 4194304 - 2)
#include "law.h"

#ifdef __AVR__
#include <avr/io.h>
#include <avr/pgmspace.h>
#include <avr/sleep.h>
static const uint8_t script[] PROGMEM = {
#include "script.inc"
};
static const uint8_t *cursor = script;
static uint8_t get(void) { return pgm_read_byte(cursor++); }
static void put(char c) {
  UCSR0B = 1 << TXEN0;
  loop_until_bit_is_set(UCSR0A, UDRE0);
  UDR0 = c;
}
#else
#include <stdio.h>
static uint8_t get(void) { return (uint8_t)getchar(); }
static void put(char c) { putchar(c); }
#endif

static uint32_t get32(void) {
  uint32_t value = 0;
  for (int shift = 0; shift < 32; shift += 8) value |= (uint32_t)get() << shift;
  return value;
}

static void put32(uint32_t value) {
  put(' ');
  for (int shift = 28; shift >= 0; shift -= 4) put("0123456789abcdef"[value >> shift & 15]);
}

enum { POLL, RECEIVE, RETAINED, HALT, GO, SLOW_ROUND_TRIP, QUICK_ROUND_TRIP, END };

int main(void) {
  static formiga_agent agent;
  static uint8_t message[256];
  union { uint32_t bits; float value; } number;
  formiga_init(&agent, get32(), 0);
  for (uint32_t event = 0, op; (op = get()) < END; event++) {
    formiga_real state[FORMIGA_STATE_VARIABLES];
    uint32_t micros = get32();
    const formiga_real *known = get() ? state : NULL;
    for (int i = 0; known && i < FORMIGA_STATE_VARIABLES; i++) {
      number.bits = get32();
      state[i] = number.value;
    }
#if FORMIGA_BLOCKS
    for (int32_t u = 0; u < FORMIGA_ACTIONS; u++) formiga_block(&agent, u, get());
#endif
    uint8_t length = get();
    for (int i = 0; i < length; i++) message[i] = get();
    if (op == HALT || op == GO) formiga_halt(&agent, op == HALT);
    if (op >= SLOW_ROUND_TRIP) formiga_round_trip(&agent, op == SLOW_ROUND_TRIP ? 500000 : 1000);
    formiga_outcome outcome = op == RECEIVE || op == RETAINED
        ? formiga_receive(&agent, micros, known, message, length, op == RETAINED)
        : formiga_poll(&agent, micros, known);
    if (outcome == FORMIGA_KEEP) continue;
    put('=');
    put32(event);
    put32(outcome);
    put32((uint32_t)agent.step);
    for (int i = 0; outcome != FORMIGA_RELEASE && i < FORMIGA_ACTION_VARIABLES; i++) {
      number.value = (float)agent.action[i];
      put32(number.bits);
    }
    put('\n');
  }
#ifdef __AVR__
  sleep_enable();
  sleep_cpu(); /* with interrupts off, which ends the simulation */
#endif
  return 0;
}

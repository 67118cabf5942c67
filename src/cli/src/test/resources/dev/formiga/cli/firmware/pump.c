/* The least whole firmware: every call of the header, fed from memory that a radio and a timer
 * would fill, so that the compiler can leave nothing out. */
#include "law.h"

volatile uint32_t micros;
volatile uint8_t length, halted, pump;
uint8_t message[64];

int main(void) {
  static formiga_agent agent;
  formiga_init(&agent, micros, micros);
  for (;;) {
    formiga_halt(&agent, halted);
    formiga_outcome outcome = length ? formiga_receive(&agent, micros, NULL, message, length, 0)
                                     : formiga_poll(&agent, micros, NULL);
    if (outcome != FORMIGA_KEEP) pump = agent.action[0] > 0;
  }
}

/* Prints the header's own normal numbers, from two agents with neighbouring seeds. */
#include <stdio.h>
#include "law.h"

int main(void) {
  static formiga_agent one, other;
  formiga_init(&one, 0, 1);
  formiga_init(&other, 0, 2);
  for (int i = 0; i < 20000; i++) printf("%.9f %.9f\n", formiga_normal(&one), formiga_normal(&other));
  return 0;
}

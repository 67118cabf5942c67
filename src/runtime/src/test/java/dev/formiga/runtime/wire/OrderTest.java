package dev.formiga.runtime.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.runtime.gate.OrderGate;
import dev.formiga.runtime.wire.Frame.Kind;
import dev.formiga.runtime.wire.Order.Verb;
import org.junit.jupiter.api.Test;

class OrderTest {
  private final OrderGate gate = new OrderGate();

  private static Order order(String text) {
    return Order.decode(text.getBytes(UTF_8));
  }

  private Kind holdAfter(int run, Kind kind) {
    gate.take(new Frame().from(run, 1, 1).putNothing(kind));
    return gate.idleKind();
  }

  @Test
  void ordersAreText() {
    assertEquals(new Order(Verb.STOP, 0), order("stop\n"));
    assertEquals(new Order(Verb.STOP, 0), order("STOP 1234"));
    assertEquals(new Order(Verb.PAUSE, 12), order("pause #12"));
    assertEquals(new Order(Verb.START, 12, 0xfedcba98), order("start #12/fedcba98"));
    assertEquals("start #12/0000002a", new Order(Verb.START, 12, 42).toString());
    assertNull(order("started"));
    assertNull(order(""));
  }

  @Test
  void anOlderOrderNeverWinsAndAStopWinsATie() {
    assertTrue(gate.take(order("stop #5")));
    assertFalse(gate.take(order("start #4")));
    assertFalse(gate.take(order("restart #5")));
    assertEquals(Kind.STOPPED, holdAfter(1, Kind.CLOCK));
    assertTrue(gate.take(order("start #6")));
    assertFalse(gate.take(order("stop #5")));
    assertNull(holdAfter(1, Kind.CLOCK));
  }

  @Test
  void withNoNumberAStopIsObeyedAndAStartIsNot() {
    gate.take(order("start #5"));
    assertTrue(gate.take(order("pause by-hand")));
    assertFalse(gate.take(order("start by-hand")));
    assertFalse(gate.take(order("start #5")));
    assertEquals(Kind.PAUSED, holdAfter(1, Kind.CLOCK));
  }

  @Test
  void afterTheEndOfARunOnlyTheRunThatANewerStartNamesMovesAnAgent() {
    assertNull(holdAfter(1, Kind.CLOCK));
    holdAfter(1, Kind.FINISHED);
    assertEquals(Kind.FINISHED, holdAfter(2, Kind.CLOCK));
    Order start = order("start #5");
    gate.take(start);
    holdAfter(1, Kind.FINISHED); // It left before the order came.
    assertEquals(Kind.FINISHED, holdAfter(2, Kind.CLOCK));
    assertNull(holdAfter(start.run(), Kind.CLOCK));
  }

  /** A broadcaster that has lost its state begins a run of its own, then hears the start again. */
  @Test
  void aStartThatIsReplayedDoesNotRunItsRunAgain() {
    Order start = order("restart #5");
    gate.take(start);
    assertNull(holdAfter(start.run(), Kind.CLOCK));
    holdAfter(start.run(), Kind.FINISHED);
    holdAfter(2, Kind.CLOCK);
    gate.take(start);
    assertEquals(Kind.FINISHED, holdAfter(start.run(), Kind.CLOCK));
    Order newer = order("start #6");
    gate.take(newer);
    assertNull(holdAfter(newer.run(), Kind.CLOCK));
  }
}

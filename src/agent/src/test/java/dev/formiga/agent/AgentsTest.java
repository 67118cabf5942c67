package dev.formiga.agent;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyLong;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.RETURNS_MOCKS;
import static org.mockito.Mockito.clearInvocations;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doCallRealMethod;
import static org.mockito.Mockito.doNothing;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.timeout;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;

import dev.formiga.agent.transport.Topics;
import dev.formiga.agent.transport.Transport;
import dev.formiga.runtime.Actuator;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.SafeReason;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.Sensor;
import dev.formiga.runtime.Swarm;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.wire.Frame;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.mockito.ArgumentCaptor;
import org.mockito.stubbing.Answer;

/** Ten pumps on a mocked transport. The threads are real, and the agents' clock is virtual. */
@Timeout(60)
class AgentsTest {
  private static final long PERIOD = 100_000_000;
  private static final long PATIENCE_MILLIS = 30_000;
  private static final int PUMPS = 10;

  private final Transport transport = mock(Transport.class, RETURNS_MOCKS);
  private final Sensor sensor = mock();
  private final Runnable flush = mock();
  private final List<Actuator> pumps =
      Stream.generate(() -> mock(Actuator.class)).limit(PUMPS).toList();
  private final AtomicLong now = new AtomicLong();
  private final Receiver receiver = new Receiver(alwaysOn(), now::get, Duration.ZERO);
  private final Agents agents = new Agents(transport, receiver);
  private final CountDownLatch hanging = new CountDownLatch(1);
  private final CountDownLatch testIsOver = new CountDownLatch(1);
  private Transport.Handler frames;

  private static Controller alwaysOn() {
    TableLaw law =
        new TableLaw(
            new ProductSpace(List.of(Axis.range("x", 0, 1, 2))),
            new NamedSpace("pump", List.of("off", "on")),
            2,
            new int[1],
            List.of(IntBuffer.allocate(2)));
    SafeAction off = new SafeAction.Fixed(List.of(0.0));
    return new Controller(law, new Schedule(1, true, 0.1), new Swarm(PUMPS, false), off, null);
  }

  @BeforeEach
  void turnEveryPumpOn() throws InterruptedException {
    doAnswer(readingAfter(0)).when(sensor).read(any());
    doCallRealMethod().when(sensor).read(any(), any());
    pumps.forEach(pump -> agents.add(sensor, pump));
    agents.afterEachRound(flush).start();
    ArgumentCaptor<Transport.Handler> handler = ArgumentCaptor.captor();
    verify(transport).subscribe(eq(Topics.FRAME), handler.capture());
    frames = handler.getValue();
    verify(flush, timeout(PATIENCE_MILLIS)).run();
    sendFrame();
    verify(flush, timeout(PATIENCE_MILLIS).times(2)).run();
    until(() -> agents.safe() == 0);
    pumps.forEach(pump -> clearInvocations(pump));
    clearInvocations(sensor, flush);
  }

  @AfterEach
  void end() {
    testIsOver.countDown();
    agents.close();
  }

  private static Answer<Boolean> readingAfter(long millis) {
    return call -> {
      Thread.sleep(millis);
      call.<double[]>getArgument(0)[0] = 0;
      return true;
    };
  }

  private Answer<Boolean> hang() {
    return call -> {
      hanging.countDown();
      testIsOver.await();
      return false;
    };
  }

  /** The frame comes on a thread of its own, as on a link, since the round may run there. */
  private void sendFrame() {
    int step = (int) (now.addAndGet(PERIOD) / PERIOD);
    Frame frame = new Frame().from(1, 1, 1).at(step, step, PERIOD).meantFor(receiver.digest());
    byte[] message = frame.putNothing(Frame.Kind.CLOCK).encode();
    new Thread(() -> frames.handle(Topics.FRAME, message, false)).start();
  }

  private static void until(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) Thread.sleep(5);
  }

  private static void verifyOff(List<Actuator> pumps) {
    pumps.forEach(pump -> verify(pump).apply(anyLong(), eq(new double[] {0}), eq(true)));
  }

  @Test
  void closingWaitsForOneSlowSensorAtMost() {
    doAnswer(readingAfter(500)).when(sensor).read(any());
    sendFrame();
    verify(sensor, timeout(PATIENCE_MILLIS)).read(any());
    agents.close();
    verifyOff(pumps);
    verify(sensor).read(any());
    assertEquals(PUMPS, agents.safe());
    assertFalse(agents.isAlive());
  }

  @Test
  void closingWaitsForEverySlowActuator() {
    Answer<Void> slowly =
        call -> {
          Thread.sleep(450); // ten of these outlast the four seconds that one call is given
          return null;
        };
    pumps.forEach(pump -> doAnswer(slowly).when(pump).apply(anyLong(), any(), eq(true)));
    agents.close();
    verifyOff(pumps);
    verifyNoInteractions(sensor);
  }

  @Test
  void closingRetriesAnActuatorAndAFlushThatFailAtFirst() {
    doThrow(new IllegalStateException(), new UnsatisfiedLinkError())
        .doNothing()
        .when(pumps.get(0))
        .apply(anyLong(), any(), eq(true));
    IllegalStateException busy = new IllegalStateException("the bus is busy");
    doThrow(busy, busy, busy).doNothing().when(flush).run();
    agents.close();
    verify(pumps.get(0), times(3)).apply(anyLong(), any(), eq(true));
    verifyOff(pumps.subList(1, PUMPS));
    verify(flush, times(4)).run();
  }

  @Test
  void closingSaysSoIfAPumpStaysOnAndCanBeRetried() {
    doThrow(IllegalStateException.class).when(pumps.get(3)).apply(anyLong(), any(), eq(true));
    String message = assertThrows(IllegalStateException.class, agents::close).getMessage();
    assertEquals("1 of 10 agents did not take the safe action", message);
    assertEquals(PUMPS - 1, agents.safe());
    assertTrue(agents.isSafeActionFailing());
    doNothing().when(pumps.get(3)).apply(anyLong(), any(), eq(true));
    agents.close();
    assertEquals(PUMPS, agents.safe());
    assertFalse(agents.isSafeActionFailing());
  }

  @Test
  void closingGetsPastASensorThatNeverReturns() throws InterruptedException {
    doAnswer(hang()).when(sensor).read(any());
    sendFrame();
    hanging.await();
    agents.close();
    verifyOff(pumps);
    verify(flush).run();
  }

  @Test
  void aStopGetsPastAnActuatorThatNeverReturns() throws InterruptedException {
    doAnswer(hang()).when(pumps.get(0)).apply(anyLong(), any(), eq(false));
    sendFrame();
    hanging.await();
    receiver.suspend(SafeReason.STOPPED);
    until(() -> agents.safe() == PUMPS - 1);
    verifyOff(pumps.subList(1, PUMPS));
    assertTrue(agents.isStalled());

    testIsOver.countDown();
    until(() -> agents.safe() == PUMPS);
    verifyOff(pumps);
    assertFalse(agents.isStalled());
  }

  @Test
  void theTimeoutHoldsWhileASensorHangsAndTheAgentsThenResume() throws InterruptedException {
    doAnswer(hang()).doAnswer(readingAfter(0)).when(sensor).read(any());
    sendFrame();
    hanging.await();
    now.addAndGet(3 * PERIOD);
    until(() -> agents.safe() == PUMPS);
    verifyOff(pumps);

    testIsOver.countDown();
    until(() -> !agents.isStalled());
    sendFrame();
    until(() -> agents.safe() <= 1); // the sensor that hung knew no state
  }

  @Test
  void anActuatorMayCloseItsOwnAgents() throws InterruptedException {
    doAnswer(
            call -> {
              agents.close();
              return null;
            })
        .when(pumps.get(0))
        .apply(anyLong(), any(), eq(false));
    sendFrame();
    until(() -> agents.safe() == PUMPS);
    verifyOff(pumps);
  }
}

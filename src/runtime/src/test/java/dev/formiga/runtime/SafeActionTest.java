package dev.formiga.runtime;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyLong;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.clearInvocations;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.times;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.verifyNoInteractions;
import static org.mockito.Mockito.verifyNoMoreInteractions;

import dev.formiga.runtime.wire.Frame;
import dev.formiga.runtime.wire.Order;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.mockito.Answers;

/** The safe action reaches a mocked actuator whatever goes wrong, on a virtual clock. */
class SafeActionTest {
  private static final long PERIOD = 100_000_000;
  private static final SafeAction OFF = new SafeAction.Fixed(List.of(0.0));

  private final Sensor sensor = mock(Answers.CALLS_REAL_METHODS);
  private final Actuator actuator = mock();
  private long now;
  private Receiver receiver;
  private Agent agent;

  private void create(SafeAction safe) {
    receiver = new Receiver(AgentTest.alternating(safe), () -> now, Duration.ZERO);
    agent = new Agent(receiver, sensor, actuator, new SplittableRandom(1));
  }

  /** Leaves a new agent following the law, and the mocks with no calls on record. */
  private void startActing(SafeAction safe) {
    create(safe);
    sensorReads(0, () -> {});
    send(frame());
    agent.poll();
    assertTrue(agent.isActing());
    now += PERIOD;
    clearInvocations(sensor, actuator);
  }

  private void sensorReads(double value, Runnable meanwhile) {
    doAnswer(
            call -> {
              meanwhile.run();
              call.<double[]>getArgument(0)[0] = value;
              return true;
            })
        .when(sensor)
        .read(any());
  }

  /** The clock frame that is due now. */
  private Frame frame() {
    int step = (int) (now / PERIOD);
    return new Frame()
        .from(1, 1, 1)
        .at(step, step, PERIOD)
        .meantFor(receiver.digest())
        .putNothing(Frame.Kind.CLOCK);
  }

  private void send(Frame frame) {
    receiver.receive(frame.encode(), false);
  }

  private void sendAfterTheTimeout(Frame frame) {
    now += 3 * PERIOD;
    send(frame);
  }

  /** Each trouble that an agent can meet without an exception, by the reason that it must give. */
  private Map<SafeReason, Runnable> troubles() {
    Map<SafeReason, Runnable> troubles = new EnumMap<>(SafeReason.class);
    troubles.put(SafeReason.STOPPED, () -> receiver.order(new Order(Order.Verb.STOP, 1)));
    troubles.put(
        SafeReason.CONSUMER_STALLED,
        () -> {
          receiver.suspend(SafeReason.CONSUMER_STALLED);

          send(frame());
        });
    troubles.put(SafeReason.PAUSED, () -> send(frame().putNothing(Frame.Kind.PAUSED)));
    troubles.put(SafeReason.FINISHED, () -> send(frame().putNothing(Frame.Kind.FINISHED)));
    troubles.put(SafeReason.WAITING, () -> send(frame().putNothing(Frame.Kind.WAITING)));
    troubles.put(SafeReason.BLIND, () -> send(frame().putNothing(Frame.Kind.BLIND)));
    troubles.put(SafeReason.NO_FRAMES, () -> now += 3 * PERIOD);
    troubles.put(SafeReason.LATE_FRAMES, () -> sendAfterTheTimeout(frame()));
    troubles.put(SafeReason.FOREIGN_FRAMES, () -> sendAfterTheTimeout(frame().meantFor(9)));
    troubles.put(SafeReason.MALFORMED_FRAMES, () -> sendAfterTheTimeout(frame().putState(0, 0)));
    troubles.put(SafeReason.STATE_OUT_OF_RANGE, () -> send(frame().putState(50)));
    troubles.put(SafeReason.SHUTTING_DOWN, () -> agent.stop());
    troubles.put(
        SafeReason.STALLED,
        () -> {
          send(frame());
          now += 3 * PERIOD;
        });
    return troubles;
  }

  private void verifySafe(int times, SafeReason reason) {
    verify(actuator, times(times)).apply(anyLong(), eq(new double[] {0}), eq(true));
    assertTrue(agent.isSafe());
    assertEquals(reason, agent.safeReason());
  }

  @Test
  void aFixedSafeActionNeverWaitsForTheSensorAndSaysWhy() {
    create(OFF);
    agent.poll();
    verifySafe(1, SafeReason.STARTING);
    verifyNoInteractions(sensor);
    troubles()
        .forEach(
            (reason, trouble) -> {
              startActing(OFF);
              trouble.run();
              agent.poll();
              verifySafe(1, reason);
              verifyNoMoreInteractions(sensor, actuator);
            });
  }

  @Test
  void aSensorThatKnowsNothingIsToldFromOneThatThrows() {
    startActing(OFF);
    sensorReads(Double.NaN, () -> {});
    send(frame());
    agent.poll();
    verifySafe(1, SafeReason.NO_STATE);

    startActing(OFF);
    doThrow(IllegalStateException.class).when(sensor).read(any());
    send(frame());
    assertThrows(IllegalStateException.class, agent::poll);
    verifySafe(1, SafeReason.SENSOR_FAILED);
  }

  @Test
  void aSafeActionThatFailsIsNotCalledSafeAndIsTriedAgainSoon() {
    startActing(OFF);
    doThrow(IllegalStateException.class)
        .doNothing()
        .when(actuator)
        .apply(anyLong(), any(), eq(true));
    receiver.order(new Order(Order.Verb.PAUSE, 1));
    assertThrows(IllegalStateException.class, agent::poll);
    assertFalse(agent.isSafe());
    assertEquals(Agent.RETRY, agent.deadline());
    agent.poll();
    agent.poll();
    verifySafe(2, SafeReason.PAUSED);
  }

  @Test
  void stopCanBeRetriedUntilItSucceeds() {
    startActing(new SafeAction.None());
    doThrow(new IllegalStateException(), new IllegalStateException())
        .doNothing()
        .when(actuator)
        .release(anyLong());
    assertThrows(IllegalStateException.class, agent::stop);
    send(frame());
    assertThrows(IllegalStateException.class, agent::poll);
    assertFalse(agent.isSafe());
    agent.stop();
    agent.stop();
    assertTrue(agent.isSafe());
    verify(actuator, times(3)).release(anyLong());
    verifyNoMoreInteractions(sensor, actuator);
  }

  @Test
  void stopBeforeTheFirstPollStillAppliesTheSafeAction() {
    create(OFF);
    agent.stop();
    verifySafe(1, SafeReason.SHUTTING_DOWN);
  }

  @Test
  void anActuatorThatThrowsOnTheLawsActionIsGivenTheSafeOne() {
    startActing(OFF);
    doThrow(IllegalStateException.class).when(actuator).apply(anyLong(), any(), eq(false));
    send(frame());
    assertThrows(IllegalStateException.class, agent::poll);
    verifySafe(1, SafeReason.ACTUATOR_FAILED);
  }

  @Test
  void whatIsHeardWhileTheSensorIsReadOverrulesTheFrame() {
    Map<SafeReason, Runnable> troubles =
        Map.of(
            SafeReason.STOPPED, () -> receiver.order(new Order(Order.Verb.STOP, 1)),
            SafeReason.PAUSED, () -> send(frame().putNothing(Frame.Kind.PAUSED)),
            SafeReason.STALLED, () -> now += 3 * PERIOD,
            SafeReason.SHUTTING_DOWN, () -> agent.pollWithoutSensor(true));
    troubles.forEach(
        (reason, trouble) -> {
          startActing(OFF);
          sensorReads(0, trouble);
          send(frame());
          agent.poll();
          verifySafe(1, reason);
          verifyNoMoreInteractions(actuator);
        });
  }

  @Test
  void afterASlowSensorTheAgentActsOnTheNewestFrame() {
    startActing(OFF);
    sensorReads(
        0,
        () -> {
          for (int i = 0; i < 5; i++) {
            now += PERIOD;
            send(frame());
          }
        });
    send(frame());
    agent.poll();
    agent.poll();
    verify(actuator).apply(eq(6L), any(), eq(false));
    verifyNoMoreInteractions(actuator);
  }

  @Test
  void onlyANominalLawThatDependsOnTheStateReadsTheSensor() {
    startActing(new SafeAction.Nominal(AgentTest.law(0)));
    agent.stop();
    verify(sensor).read(any());
    verify(actuator).apply(anyLong(), eq(new double[] {1}), eq(true));

    startActing(new SafeAction.Nominal(AgentTest.law(0)));
    agent.pollWithoutSensor(true);
    verify(sensor, never()).read(any());
    verify(actuator).release(anyLong());
  }
}

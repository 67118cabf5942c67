package dev.formiga.bench.fleet;

import dev.formiga.runtime.Agent;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.Receiver;
import dev.formiga.runtime.Sensor;
import dev.formiga.runtime.wire.Frame;
import java.time.Duration;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * An agent's step on the dosing controller, from a frame's bytes to the actuator, on a clock that
 * is a field. Run it with {@code -prof gc}.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class StepBenchmark {
  private static final int FRAMES = 1 << 12;
  private static final int RUNS = 4;
  private static final int AGENTS = 100;
  private static final long PERIOD = 100_000_000;

  private final byte[][] frames = new byte[FRAMES][];
  private final Agent[] agents = new Agent[AGENTS];
  private final Receiver receiver;
  private long now;
  private int next;
  private double sum;

  /** Encodes the frames of a few runs. Each follows a silence, so they can be played for ever. */
  public StepBenchmark() {
    Controller controller = Benchmarks.dosing(10);
    receiver = new Receiver(controller, () -> now, Duration.ZERO);
    SplittableRandom random = new SplittableRandom(1);
    Frame frame = new Frame().meantFor(Frame.prefix(controller.digest()));
    for (int i = 0; i < FRAMES; i++) {
      int run = i / (FRAMES / RUNS);
      frames[i] = frame.from(run, 1, run).at(i, i, PERIOD).putState(random.nextDouble(10)).encode();
    }
    for (int i = 0; i < AGENTS; i++) {
      agents[i] =
          new Agent(
              receiver, Sensor.NONE, (step, action, safe) -> sum += action[0], random.split());
    }
  }

  /** One agent: the frame is checked, judged and acted on. */
  @Benchmark
  public double alone() {
    receive();
    act(agents[0]);
    return sum;
  }

  /** For each of a hundred agents on one connection, which check a frame once. */
  @Benchmark
  @OperationsPerInvocation(AGENTS)
  public double together() {
    receive();
    for (Agent agent : agents) act(agent);
    return sum;
  }

  private void receive() {
    now += next % (FRAMES / RUNS) == 0 ? 4 * PERIOD : PERIOD;
    receiver.receive(frames[next], false);
    next = (next + 1) % FRAMES;
  }

  private static void act(Agent agent) {
    if (agent.poll() != 1 || agent.isSafe()) throw new IllegalStateException("it did not act");
  }
}

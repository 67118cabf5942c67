package dev.formiga.bench;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.fleet.payload.PayloadSource;
import dev.formiga.fleet.payload.Reading;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.fleet.source.PayloadSourceFactory.Options;
import dev.formiga.fleet.source.PayloadSourceFactory.SensorUse;
import dev.formiga.runtime.wire.Frame;
import java.nio.file.Path;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One tick of a broadcaster that filters config/ants.yaml, from a reading to a frame's payload. */
@State(Scope.Thread)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 1, time = 1)
@Measurement(iterations = 1, time = 1)
@SuppressWarnings("NullAway.Init")
public class FilterBenchmark {
  /** 0 is the Kalman filter. */
  @Param({"0", "10000"})
  public int particles;

  /** Whether frames carry the law for the whole belief, in place of its mean. */
  @Param({"false", "true"})
  public boolean sendLaw;

  private final SplittableRandom random = new SplittableRandom(1);
  private final Frame frame = new Frame();
  private PayloadSource source;
  private long step;

  /** Designs the controller. */
  @Setup
  public void design() {
    Scenario ants =
        ScenarioFile.of(Scenario.load(Path.of("config/ants.yaml")))
            .with("then", "repeat")
            .toScenario();
    source =
        new PayloadSourceFactory(ants, new Options(SensorUse.FILTER, sendLaw, true, particles))
            .create(Synthesizer.synthesize(ants).controller(), 1);
  }

  /** Takes a reading near the nest. */
  @Benchmark
  public Frame tick() {
    source.read(new Reading(Map.of("camera", random.nextGaussian(1.5, 0.25)), step));
    if (!source.putPayload(step, step++ - 3, frame))
      throw new IllegalStateException("nothing to act on");
    return frame;
  }
}

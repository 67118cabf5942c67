package dev.formiga.bench.fuzz;

import dev.formiga.cli.lines.LineAnswers;
import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import tools.jackson.jr.ob.JSON;

/** The lines that {@code act} reads. Each that is not blank must get one line of JSON back. */
public final class ActFuzzer {
  private static final List<Controller> CONTROLLERS =
      Stream.of("affine.yaml", "hold.yaml", "map.yaml")
          .map(name -> Synthesizer.synthesize(Scenario.load(Scratch.SCENARIOS.resolve(name))))
          .map(design -> design.controller())
          .toList();

  /** An answer repeats the line's id, which may be an object that has a key twice. */
  private static final JSON READER = JSON.std.without(JSON.Feature.FAIL_ON_DUPLICATE_MAP_KEYS);

  private ActFuzzer() {}

  /** Jazzer's entry point. */
  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    String[] lines = new String(input, StandardCharsets.ISO_8859_1).split("\n", -1);
    long asked = Arrays.stream(lines).filter(line -> !line.isBlank()).count();
    for (Controller controller : CONTROLLERS) {
      ByteArrayOutputStream out = new ByteArrayOutputStream();
      new LineAnswers(controller, new SplittableRandom(1))
          .serve(new ByteArrayInputStream(input), out);
      List<String> answers = out.toString(StandardCharsets.UTF_8).lines().toList();
      if (answers.size() != asked)
        throw new AssertionError(asked + " lines got " + answers.size() + " answers");
      for (String answer : answers) {
        if (!READER.mapFrom(answer).containsKey("safe")) throw new AssertionError(answer);
      }
    }
  }
}

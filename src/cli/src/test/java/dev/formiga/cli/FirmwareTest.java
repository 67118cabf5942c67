package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.export.c.CHeader;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.Schedule;
import dev.formiga.runtime.Swarm;
import dev.formiga.runtime.files.AtomicFile;
import dev.formiga.runtime.law.BaseMeasure;
import dev.formiga.runtime.law.ExponentialLaw;
import dev.formiga.runtime.law.FeatureSignals;
import dev.formiga.runtime.law.FixedPointCdf;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.law.TableLaw;
import dev.formiga.runtime.law.Tilt;
import dev.formiga.runtime.space.Axis;
import dev.formiga.runtime.space.CellSpace;
import dev.formiga.runtime.space.NamedSpace;
import dev.formiga.runtime.space.ProductSpace;
import dev.formiga.runtime.space.Space;
import dev.formiga.runtime.wire.FrameVerdict;
import dev.formiga.testing.Tools;
import dev.formiga.testing.Workbench;
import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The C header against the Java runtime, on the same frames and the same random bits. */
class FirmwareTest {
  private static final String STRICT =
      "-std=c99 -pedantic -Wall -Wextra -Wshadow -Werror -ffreestanding ";
  private static final String AVR = STRICT + "-mmcu=atmega328p -Os ";
  private static final List<String> ODD_NAMES =
      List.of("idle", "*/ x /*", "q\"; int \\", "??/", "é\n1", "NAMES");
  private static final Space PLANE =
      new ProductSpace(List.of(Axis.range("x", -2, 2, 9), Axis.values("y", 3, 0.5, 1)));
  private static final Space PUSH = new ProductSpace(List.of(Axis.values("push", -1, 0, 0.5, 2)));

  /** Its path crosses the seam, and some of a script's states are too far from it. */
  private static final String TURNTABLE =
      """
      period: 100 ms
      horizon: 6
      then: repeat
      plant:
        type: equations
        state: {a: {range: [-2, 2], periodic: true}, w: {range: [-9, 9]}}
        action: {u: {range: [-9, 9]}, v: {range: [0, 1]}}
        next: {a: {rate: w + v}, w: {rate: u - sin(w), std: 0.1}}
      initial: {normal: {a: {mean: 1.9, std: 0.1}, w: {mean: 1, std: 0.1}}}
      ideal:
        state: {normal: {a: {mean: -1.7, std: 0.2}}}
        action: {normal: {u: {mean: 0.1*t, std: 3}, v: {mean: 0.5, std: 0.3}}}
      controller: {family: affine, max_deviation: {a: 1.8, w: 3.5}}
      safe_action: nominal
      """;

  /**
   * It ends at an equilibrium, and the draws of its periodic action often cross the seam. A std of
   * its safe action names the state.
   */
  private static final String HELD_TURNTABLE =
      TURNTABLE
          .replace("then: repeat", "then: hold")
          .replace("v: {range: [0, 1]}", "v: {range: [0, 0.8], periodic: true}")
          .replace("w + v}", "w + 0.1*sin(2.5*pi*v)}")
          .replace("mean: 0.1*t", "mean: 0.1*t*(1 - w) + 0.1*tanh(w - t)")
          .replace("std: 3}", "std: 3 + w/(3.01 + t)}");

  private final SplittableRandom dice = new SplittableRandom(11);
  private Workbench bench;

  @BeforeEach
  void prepare(@TempDir Path folder) throws IOException {
    bench = new Workbench(folder);
    for (String name : List.of("replay", "pump", "normals"))
      bench.copy("/dev/formiga/cli/firmware/" + name + ".c");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dosing",
        "gather",
        "courier",
        "cart",
        "names",
        "moves",
        "tilt",
        "bounded",
        "lead-in",
        "held",
        "later",
        "features",
        "shifted",
        "exponential",
        "circle",
        "class",
        "path",
        "held path"
      })
  void actsAsTheJavaRuntimeDoes(String name) throws Exception {
    Script script = new Script(export(name), 8000, name.hashCode());
    bench.run("gcc", STRICT + "-fsanitize=undefined -fno-sanitize-recover=all replay.c -o replay");
    assertSame(script, bench.run(List.of("./replay"), script.bytes()), 1e-6);
    assertTrue(script.count(Script.ACT) > 1000);
    assertTrue(script.count(Script.SAFE) + script.count(Script.RELEASE) > 200);
    for (FrameVerdict verdict : FrameVerdict.values()) {
      assertTrue(script.receiver.count(verdict) > 0, "no frame was " + verdict);
    }
  }

  /** There an int has 16 bits, a double 32, and tables are read from flash. */
  @ParameterizedTest
  @ValueSource(strings = {"dosing", "tilt", "features"})
  void actsTheSameOnASimulatedAtmega328(String name) throws Exception {
    Script script = new Script(export(name), 70, 3);
    StringJoiner numbers = new StringJoiner(",\n");
    for (byte value : script.bytes()) numbers.add(Integer.toString(value & 0xFF));
    Files.writeString(bench.folder().resolve("script.inc"), numbers.toString());
    bench.run("avr-gcc", AVR + "replay.c -o replay.elf");
    assertSame(script, bench.run("simavr", "-m atmega328p -f 8000000 replay.elf"), 1e-4);
    assertTrue(script.count(Script.ACT) > 20);
  }

  @Test
  void theDosingControllerFitsAKilobotBesideItsBootloader() throws Exception {
    Controller dosing = export("dosing");
    assertEquals(40 * 101, dosing.law().steps() * dosing.states().size());
    bench.run("avr-gcc", AVR + "pump.c -o pump.elf");
    String row = bench.run("avr-size", "pump.elf").lines().toList().get(1).strip();
    int[] sizes =
        Pattern.compile("\\s+").splitAsStream(row).limit(3).mapToInt(Integer::parseInt).toArray();
    assertTrue(sizes[0] + sizes[1] <= 32_768 - 4096, row);
    assertTrue(sizes[1] + sizes[2] <= 512, row);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tilt -O2", "features -Os", "dosing -DFORMIGA_NO_LAW"})
  void callsNoLibrary(String nameAndOption) throws Exception {
    String[] words = nameAndOption.split(" ", 2);
    export(words[0]);
    bench.run("gcc", STRICT + words[1] + " -fno-stack-protector -fno-pic -c pump.c");
    assertEquals("", bench.run("nm", "--undefined-only pump.o"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-ffinite-math-only", "-ffast-math", "-Ofast"})
  void refusesAnOptionThatWouldHideANan(String option) throws Exception {
    export("dosing");
    Tools.require("gcc");
    String printed =
        bench.run(List.of("sh", "-c", "! gcc -fsyntax-only pump.c " + option), new byte[0]);
    assertTrue(printed.contains("would hide a reading that is NaN"), printed);
  }

  @Test
  void itsOwnNormalNumbersAreNormalAndDifferBySeed() throws Exception {
    export("cart");
    bench.run("gcc", STRICT + "normals.c -o normals");
    List<double[]> pairs =
        bench
            .run(List.of("./normals"), new byte[0])
            .lines()
            .map(line -> Stream.of(line.split(" ", 2)).mapToDouble(Double::parseDouble).toArray())
            .toList();
    int n = pairs.size();
    double[] sorted = pairs.stream().mapToDouble(pair -> pair[0]).sorted().toArray();
    // Dvoretzky, Kiefer and Wolfowitz: P(sup |Fₙ − F| > ε) ≤ 2 exp(−2nε²), here 10⁻⁶.
    double epsilon = Math.sqrt(Math.log(2e6) / (2 * n));
    NormalDistribution normal = NormalDistribution.of(0, 1);
    for (int i = 0; i < n; i++) {
      assertEquals((i + 0.5) / n, normal.cumulativeProbability(sorted[i]), epsilon);
    }
    // The product of two independent standard normals has variance 1; this is 5σ of its mean.
    double product = pairs.stream().mapToDouble(pair -> pair[0] * pair[1]).sum() / n;
    assertEquals(0, product, 5 / Math.sqrt(n));
  }

  @Test
  void theSineOfAHugeAngleIsWithinOneOrIsNotANumber() throws Exception {
    export("features");
    Files.writeString(
        bench.folder().resolve("sine.c"),
        """
        #include <stdio.h>
        #include "law.h"
        int main(void) {
          double largest = 0;
          for (formiga_real x = 1; x < 1e30; x *= 1.01) {
            double size = formiga_abs(formiga_sin(x));
            if (size > largest) largest = size;
          }
          printf("%.3f", largest);
          return 0;
        }
        """);
    for (String type : List.of("double", "float")) {
      bench.run("gcc", "-std=c99 -DFORMIGA_REAL=" + type + " sine.c -o sine");
      assertEquals("1.000", bench.run(List.of("./sine"), new byte[0]));
    }
  }

  @Test
  void namesStayText() throws Exception {
    export("names");
    Files.writeString(
        bench.folder().resolve("names.c"),
        """
        #include <stdio.h>
        #include "law.h"
        int main(void) {
          const char *names[] = FORMIGA_STATE_NAMES;
          for (int i = 0; i < FORMIGA_STATES; i++) printf("%s|", names[i]);
          return FORMIGA_X_idle + (FORMIGA_X_NAMES != 5);
        }
        """);
    bench.run("gcc", STRICT + "names.c -o names");
    assertEquals(String.join("|", ODD_NAMES) + "|", bench.run(List.of("./names"), new byte[0]));
  }

  @Test
  void takesAPositionInMetresAsTheRuntimeDoes() throws Exception {
    Controller controller =
        Synthesizer.synthesize(
                Scenario.parse(
                    """
                    plant: {type: grid, rows: ["...", ".#."], cell: 0.4, origin: [-3, 2, 0.7]}
                    cost: x
                    horizon: 1
                    safe_action: stay
                    """))
            .controller();
    write(controller);
    Files.writeString(
        bench.folder().resolve("place.c"),
        """
        #include <stdio.h>
        #include "law.h"
        int main(void) {
          formiga_real state[2];
          formiga_set_position(state, -2.6, 2.9);
          printf("%.15f %.15f", state[0], state[1]);
          return 0;
        }
        """);
    bench.run("gcc", "-std=c99 place.c -o place");
    double[] expected = new double[2];
    assertTrue(((CellSpace) controller.states()).setPosition(expected, -2.6, 2.9));
    String[] printed = bench.run(List.of("./place"), new byte[0]).split(" ", -1);
    for (int v = 0; v < 2; v++) assertEquals(expected[v], Double.parseDouble(printed[v]), 1e-12);
  }

  @Test
  void aControllerWithNoSafeActionIsRefused() {
    Controller unsafe = controller(table(PLANE, PUSH, 3, 27), new SafeAction.Unset(), null);
    InputException refusal = assertThrows(InputException.class, () -> write(unsafe));
    assertTrue(refusal.getMessage().contains("safe_action"));
  }

  /** The tolerance is for actions, which are printed as floats; on an AVR they are computed so. */
  private static void assertSame(Script script, String printed, double tolerance) {
    List<String> lines =
        Pattern.compile("= ([0-9a-f ]+)").matcher(printed).results().map(m -> m.group(1)).toList();
    for (int i = 0; i < Math.min(lines.size(), script.expected.size()); i++) {
      double[] java = script.expected.get(i);
      String[] words = lines.get(i).split(" ", -1);
      String both = "Java " + Arrays.toString(java) + ", C " + lines.get(i);
      assertEquals(java.length, words.length, both);
      for (int k = 0; k < java.length; k++) {
        int bits = Integer.parseUnsignedInt(words[k], 16);
        if (k < 3) assertEquals(java[k], bits, both);
        else {
          double slack = tolerance * (1 + Math.abs(java[k]));
          assertEquals(java[k], Float.intBitsToFloat(bits), slack, both);
        }
      }
    }
    assertEquals(script.expected.size(), lines.size());
  }

  private Controller export(String name) throws IOException {
    Controller controller =
        switch (name) {
          case "names" -> {
            Space states = new NamedSpace("state", ODD_NAMES);
            Space actions = new NamedSpace("action", List.of("on", "off", "?"));
            SafeAction safe = new SafeAction.Nominal(table(states, actions, 1, 1));
            yield controller(table(states, actions, 6, 6), safe, null);
          }
          case "moves", "bounded" -> {
            Space actions = new NamedSpace("action", List.of("left", "stay", "right", "back"));
            double[] bounds = new double[name.equals("bounded") ? 2 * 27 * 4 : 0];
            Arrays.setAll(
                bounds, i -> i % 2 == 0 ? dice.nextDouble(0.2) : dice.nextDouble(0.2, 0.7));
            Tilt tilt = new Tilt(27, 4, List.of(dice.doubles(27 * 4, -2, 2).toArray()), bounds);
            SafeAction safe = new SafeAction.Nominal(table(PLANE, actions, 3, 27));
            yield controller(table(PLANE, actions, 3, 27), safe, tilt);
          }
          case "tilt" -> {
            List<double[]> gains =
                Stream.generate(() -> dice.doubles(27 * 4, -2, 2).toArray()).limit(3).toList();
            SafeAction safe = new SafeAction.Nominal(table(PLANE, PUSH, 3, 27));
            yield controller(table(PLANE, PUSH, 3, 27), safe, new Tilt(27, 4, gains));
          }
          case "lead-in", "held" -> {
            boolean holds = name.equals("held");
            yield new Controller(
                table(PLANE, PUSH, 8, 27),
                new Schedule(2, !holds, 0.1, null, holds, 6),
                new Swarm(1, false),
                new SafeAction.Nominal(table(PLANE, PUSH, 8, 27)),
                null);
          }
          case "later" -> export("lead-in").beginningAt(5);
          case "features" -> controller(gaussian(), new SafeAction.None(), null);
          case "shifted" -> {
            List<double[]> gains =
                Stream.generate(() -> dice.doubles(2, -1, 1).toArray()).limit(3).toList();
            Tilt tilt = new Tilt(1, 2, gains, new double[] {-1, 1, -2, 3});
            yield controller(gaussian(), new SafeAction.None(), tilt);
          }
          case "circle" -> {
            Space states =
                new ProductSpace(
                    List.of(Axis.periodic("x", -2, 1.5, 9), Axis.periodic("y", 0, 360, 3)));
            Space push = new ProductSpace(List.of(Axis.range("push", -1, 2, 4)));
            Law law =
                new GaussianLaw(
                    states,
                    push,
                    List.of("x", "y/100"),
                    new int[1],
                    List.of(new double[] {0.3, 0.2, 0, 0.1}));
            yield controller(law, new SafeAction.Nominal(table(states, push, 1, 27)), null);
          }
          case "class" ->
              Controller.ofClasses(
                      List.of("a", "b"),
                      List.of(
                          controller(
                              table(PLANE, PUSH, 3, 27),
                              new SafeAction.None(),
                              new Tilt(27, 4, List.of(new double[27 * 4]))),
                          export("tilt")),
                      null)
                  .forClass("b");
          case "path" -> Synthesizer.synthesize(Scenario.parse(TURNTABLE)).controller();
          case "held path" -> Synthesizer.synthesize(Scenario.parse(HELD_TURNTABLE)).controller();
          case "exponential" -> controller(exponential(), new SafeAction.None(), null);
          default -> Synthesizer.synthesize(Scenario.load(Run.example(name))).controller();
        };
    write(controller);
    return controller;
  }

  private void write(Controller controller) throws IOException {
    AtomicFile.write(bench.folder().resolve("law.h"), out -> CHeader.write(controller, out));
  }

  private static Controller controller(Law law, SafeAction safe, Tilt tilt) {
    return new Controller(
        law, new Schedule(law.steps(), true, 0.1), new Swarm(1, false), safe, tilt);
  }

  /** Random rows, some with zeros and a few with no action. Every third step is step 0 again. */
  private TableLaw table(Space states, Space actions, int steps, int rows) {
    int width = actions.size() - 1;
    List<IntBuffer> blocks =
        Stream.generate(() -> IntBuffer.allocate(rows * width)).limit(3).toList();
    for (IntBuffer block : blocks) {
      for (int row = 0; row < rows; row++) {
        int[] totals =
            dice.ints(width, -(1 << 28), FixedPointCdf.ONE + (1 << 28)).sorted().toArray();
        for (int total : totals) block.put(Math.max(0, Math.min(FixedPointCdf.ONE, total)));
        if (row % 10 == 4) block.put(row * width, FixedPointCdf.NO_ACTION);
      }
      block.flip();
    }
    int[] blockOfStep = new int[steps];
    Arrays.setAll(blockOfStep, step -> step % 3);
    return new TableLaw(states, actions, rows, blockOfStep, blocks);
  }

  private Law gaussian() {
    List<String> features =
        List.of(
            "sin(9*x) - cos(x*y) + tanh(-x)",
            "if(x > 0, log(x), 2) + (x > 0 and log(x) < 0) + 2*(not y > 0 or -1 < x <= 0.5)",
            "mod(7*x, 3) + mod(7*y, -2) + wrap(9*x) + sign(x) + ceil(3*y) + round(5*x)",
            "tan(x/9) + asin(sin(x)/2) + acos(cos(y)/2) + atan(9*x) + atan2(y, x) + hypot(x, y)",
            "exp(x)/y + log(x + 1.9) + sqrt(y)",
            "x^3 + y^-2 + y^x",
            "min(x, y)*max(x, 1) + abs(x - price) + floor(x + t)",
            "(x < 0) + 2*(x <= 1) + 4*(y > 1) + 8*(y >= 3) + (x == 0.5) - (x != y)");
    Space actions = new ProductSpace(List.of(Axis.range("u", -4, 4, 5), Axis.range("v", -9, 9, 5)));
    List<double[]> blocks =
        Stream.generate(() -> dice.doubles(22, -0.5, 0.5).toArray()).limit(2).toList();
    FeatureSignals signals =
        new FeatureSignals(List.of("t", "price"), new double[] {0, 0.5, 1, -0.25, 2, 1.5});
    return new GaussianLaw(PLANE, actions, features, signals, new int[] {0, 1, 1}, blocks);
  }

  private Law exponential() {
    List<double[]> thetas = List.of(new double[] {1, -0.5}, new double[] {-30, 2});
    double[][] logs = new double[4][27];
    for (double[] action : logs) {
      Arrays.setAll(action, x -> x == 4 || dice.nextInt(4) == 0 ? Double.NEGATIVE_INFINITY : 0);
    }
    BaseMeasure.Builder base = new BaseMeasure.Builder(2);
    for (int step = 0; step < 2; step++) base.set(step, logs);
    return new ExponentialLaw(
        PLANE, PUSH, List.of("x*push", "y*push^2"), FeatureSignals.NONE, thetas, base.build());
  }
}

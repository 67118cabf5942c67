package dev.formiga.cli.design;

import dev.formiga.cli.options.RepeatOption;
import dev.formiga.cli.output.Output;
import dev.formiga.control.compute.NotConvergedException;
import dev.formiga.control.geometry.Capacity;
import dev.formiga.control.internal.files.Matrix;
import dev.formiga.control.internal.input.RowSums;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description = "Finds a channel's capacity and its best input.",
    footer = "  formiga capacity config/channel.csv")
final class CapacityCommand implements Callable<Integer> {
  /** An input that would print as 0 is left out of the lines for people. */
  private static final double UNUSED = 5e-7;

  @SuppressWarnings("NullAway.Init")
  @Parameters(
      paramLabel = "CHANNEL",
      description =
          "A CSV or .npy file: a row for each input symbol, with each output's probability.")
  private Path file;

  @Mixin private final RepeatOption timing = new RepeatOption();
  @Mixin private final Output print = new Output();

  @Override
  public Integer call() {
    Matrix matrix = Matrix.read(file);
    double[][] channel = matrix.values();
    RowSums.normalize(channel, matrix::place, x -> "row " + (x + 1), "an input symbol");
    Capacity capacity = timing.measure(() -> solve(channel));

    Map<String, Object> result = new LinkedHashMap<>();
    result.put("bits", capacity.bits());
    result.put("bound", capacity.bound());
    result.put("input", Arrays.stream(capacity.input()).boxed().toList());
    result.put("seconds", timing.seconds());
    print.json(result);
    print.line("capacity: %.8f bits a use, with these inputs:", capacity.bits());
    for (int x = 0; x < channel.length; x++) {
      String name = matrix.rowLabels().isEmpty() ? "row " + (x + 1) : matrix.rowLabels().get(x);
      if (capacity.input()[x] >= UNUSED) print.line("  %.6f  %s", capacity.input()[x], name);
    }
    return 0;
  }

  private Capacity solve(double[][] channel) {
    try {
      return Capacity.of(channel);
    } catch (ArithmeticException e) {
      throw new NotConvergedException(
          file.toString(), String.valueOf(e.getMessage()), "Merge inputs that are nearly alike");
    }
  }
}

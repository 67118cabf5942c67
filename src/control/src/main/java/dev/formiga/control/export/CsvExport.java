package dev.formiga.control.export;

import dev.formiga.control.internal.files.CsvOutput;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.law.FiniteLaw;
import dev.formiga.runtime.law.FiniteSampler;
import dev.formiga.runtime.law.Law;
import dev.formiga.runtime.space.Space;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Writes a law as a long table, with one number on each row. */
public final class CsvExport {
  private CsvExport() {}

  /** Writes the columns that docs/commands.md lists. */
  public static void write(Controller controller, OutputStream out) throws IOException {
    Optional<FiniteLaw> finite = controller.law().finite();
    if (finite.isPresent()) probabilities(finite.get(), out);
    else parameters(controller.law(), out);
  }

  private static void probabilities(FiniteLaw law, OutputStream out) throws IOException {
    List<String> header = new ArrayList<>(List.of("t"));
    header.addAll(law.states().variables());
    header.addAll(law.actions().variables());
    header.add("probability");
    List<List<String>> states = cells(law.states());
    List<List<String>> actions = cells(law.actions());
    FiniteSampler sampler = law.sampler();
    double[] probabilities = new double[actions.size()];
    List<Object> row = new ArrayList<>();
    try (CsvOutput csv = new CsvOutput(out, header)) {
      for (int t = 0; t < law.steps(); t++) {
        for (int x = 0; x < states.size(); x++) {
          if (!sampler.probabilities(t, law.states().point(x), probabilities))
            Arrays.fill(probabilities, 0);
          for (int u = 0; u < probabilities.length; u++) {
            row.clear();
            row.add(t);
            row.addAll(states.get(x));
            row.addAll(actions.get(u));
            row.add(Math.rint(probabilities[u] * 1e9) / 1e9); // as many digits as the file holds
            csv.row(row);
          }
        }
      }
    }
  }

  /** Lists the name, or else the coordinates, of each point of a space. */
  private static List<List<String>> cells(Space space) {
    return IntStream.range(0, space.size()).mapToObj(i -> cells(space, space.point(i))).toList();
  }

  private static List<String> cells(Space space, double[] point) {
    return IntStream.range(0, point.length).mapToObj(v -> space.format(v, point[v])).toList();
  }

  /** Each parameter of a law with continuous actions has a row for each action variable. */
  private static void parameters(Law law, OutputStream out) throws IOException {
    List<String> actions = law.actions().variables();
    List<Law.Parameter> parameters = law.parameters();
    try (CsvOutput csv = new CsvOutput(out, List.of("t", "action", "parameter", "of", "value"))) {
      for (int t = 0; t < law.steps(); t++) {
        for (int i = 0; i < actions.size(); i++) {
          for (Law.Parameter parameter : parameters) {
            List<String> columns =
                parameter.axes().size() > 1 ? parameter.axes().get(1) : List.of("");
            for (int k = 0; k < columns.size(); k++)
              csv.row(
                  t,
                  actions.get(i),
                  parameter.name(),
                  columns.get(k),
                  parameter.entries().at(t, i, k));
          }
        }
      }
    }
  }
}

package dev.formiga.control.export;

import dev.formiga.control.internal.files.CsvOutput;
import dev.formiga.control.io.InputException;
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
import java.util.function.Function;
import java.util.stream.IntStream;

/** Writes a law as a long table, with one number on each row. */
public final class CsvExport {
  private CsvExport() {}

  /** Writes the columns that docs/commands.md lists. */
  public static void write(Controller controller, OutputStream out) throws IOException {
    List<Controller> classes = controller.classes();
    if (classes.stream().allMatch(each -> each.law().finite().isPresent())) {
      probabilities(controller, out);
    } else if (controller.isMixed()) {
      throw new InputException(
          "`CSV export`",
          "some class has continuous actions, and its table has other columns",
          "Export one `class` at a time");
    } else {
      parameters(controller.law(), out);
    }
  }

  /**
   * Classes share a column for each variable's name. It is empty for those that lack the variable.
   */
  private static void probabilities(Controller controller, OutputStream out) throws IOException {
    List<String> states = variables(controller, Controller::states);
    List<String> actions = variables(controller, Controller::actions);
    List<String> header =
        new ArrayList<>(controller.isMixed() ? List.of("class", "t") : List.of("t"));
    header.addAll(states);
    header.addAll(actions);
    header.add("probability");
    try (CsvOutput csv = new CsvOutput(out, header)) {
      for (Controller each : controller.classes()) {
        rows(
            csv,
            controller.isMixed() ? List.of(each.className()) : List.of(),
            each.law().finite().orElseThrow(),
            cells(each.states(), states),
            cells(each.actions(), actions));
      }
    }
  }

  private static List<String> variables(Controller controller, Function<Controller, Space> space) {
    return controller.classes().stream()
        .flatMap(each -> space.apply(each).variables().stream())
        .distinct()
        .toList();
  }

  private static void rows(
      CsvOutput csv,
      List<String> start,
      FiniteLaw law,
      List<List<String>> states,
      List<List<String>> actions)
      throws IOException {
    FiniteSampler sampler = law.sampler();
    double[] probabilities = new double[actions.size()];
    List<Object> row = new ArrayList<>();
    for (int t = 0; t < law.steps(); t++) {
      for (int x = 0; x < states.size(); x++) {
        if (!sampler.probabilities(t, law.states().point(x), probabilities))
          Arrays.fill(probabilities, 0);
        for (int u = 0; u < probabilities.length; u++) {
          row.clear();
          row.addAll(start);
          row.add(t);
          row.addAll(states.get(x));
          row.addAll(actions.get(u));
          row.add(Math.rint(probabilities[u] * 1e9) / 1e9); // as many digits as the file holds
          csv.row(row);
        }
      }
    }
  }

  /** Lists the name, or else the coordinates, of each point of a space. */
  private static List<List<String>> cells(Space space, List<String> columns) {
    int[] variables = columns.stream().mapToInt(space.variables()::indexOf).toArray();
    return IntStream.range(0, space.size())
        .mapToObj(space::point)
        .map(
            point ->
                Arrays.stream(variables)
                    .mapToObj(v -> v < 0 ? "" : space.format(v, point[v]))
                    .toList())
        .toList();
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

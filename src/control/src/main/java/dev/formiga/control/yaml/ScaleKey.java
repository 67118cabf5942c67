package dev.formiga.control.yaml;

import dev.formiga.control.internal.input.Names;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A number in a scenario's file that a search may scale. */
public final class ScaleKey {
  private final String path;
  private final double value;
  private final Function<String, Node> changed;

  private ScaleKey(String path, double value, Function<String, Node> changed) {
    this.path = path;
    this.value = value;
    this.changed = changed;
  }

  /** The {@code scale} of the first {@code track} term. */
  public static ScaleKey ofReference(ScenarioFile file) {
    Node root = file.root();
    List<Node> terms = root.find("objective").map(Node::oneOrMore).orElse(List.of());
    for (int k = 0; k < terms.size(); k++) {
      Node term = terms.get(k);
      if (!term.isMap() || !term.near("type").is("track")) continue;
      int position = k;
      Node objective = root.get("objective");
      return new ScaleKey(
          objective.isList() ? "objective." + (k + 1) + ".scale" : "objective.scale",
          term.find("scale").map(Node::positive).orElse(1.0),
          text -> {
            Node scaled = term.with("scale", text);
            return root.with(
                List.of("objective"),
                objective.isList() ? objective.withItem(position, scaled) : scaled);
          });
    }
    throw root.near("objective")
        .error(
            "there is no track term, so there is no reference to scale",
            "Add one, or give `scale` the name of a signal or a constant");
  }

  /** The signal or the constant that has this name, which must be a number above 0. */
  public static ScaleKey named(ScenarioFile file, String name) {
    Node root = file.root();
    Optional<Node> signal = root.find("signals", name);
    Optional<Node> constant = root.find("plant", "constants", name);
    Node number =
        signal
            .or(() -> constant)
            .orElseThrow(
                () ->
                    root.error(
                        "no signal or constant is named " + Names.quote(name),
                        "Give it as a number under signals, and name it in the reference"));
    String path = (signal.isPresent() ? "signals." : "plant.constants.") + name;
    return new ScaleKey(path, number.positive(), text -> root.with(path, text));
  }

  /** Its dotted key. */
  public String path() {
    return path;
  }

  /** The value that the file gives it. */
  public double value() {
    return value;
  }

  /** The file with another value for it. */
  public ScenarioFile with(double scale) {
    return new ScenarioFile(changed.apply(Double.toString(scale)));
  }
}

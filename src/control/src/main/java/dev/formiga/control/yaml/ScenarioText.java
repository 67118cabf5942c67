package dev.formiga.control.yaml;

import dev.formiga.control.internal.input.Checks;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.runtime.files.AtomicFile;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.IdentityHashMap;
import java.util.Map;

/**
 * A scenario's file as it was typed, from which a copy with other constants can be written. The
 * copy keeps the comments and the layout.
 */
public final class ScenarioText {
  private static final MathContext DIGITS = new MathContext(10);

  private final Path file;
  private final String text;
  private final Node root;
  private final Scenario scenario;

  private ScenarioText(Path file, String text, Node root) {
    this.file = file;
    this.text = text;
    this.root = root;
    scenario = ScenarioReader.read(root);
  }

  /**
   * Reads a scenario file.
   *
   * @throws InputException with every problem that one pass can find
   */
  public static ScenarioText read(Path file) {
    String text = YamlReader.text(file);
    return new ScenarioText(file, text, Node.parse(file, text));
  }

  /** The scenario that it states. */
  public Scenario scenario() {
    return scenario;
  }

  /**
   * Writes a copy, whole or not at all, in which some of the plant's constants are plain numbers.
   * Each relative path in it is changed so that it leads to the same file from the copy's folder.
   */
  public void write(Path target, Map<String, Double> constants) throws IOException {
    Node stated = root.get("plant").get("constants");
    Checks.keys(stated, constants.keySet(), stated.entries().keySet());
    IdentityHashMap<Node, String> scalars = new IdentityHashMap<>();
    constants.forEach((name, value) -> scalars.put(stated.get(name), numeral(value)));
    AtomicFile.checkTarget(target);
    Path folder = target.toAbsolutePath().resolveSibling(".").toRealPath();
    if (!folder.equals(file.toAbsolutePath().resolveSibling(".").toRealPath()))
      addPaths(root, folder, scalars);
    String copy = YamlEditor.replace(text, root, scalars);
    requireSameMeaning(Node.parse(target, copy), constants);
    AtomicFile.write(target, out -> out.write(copy.getBytes(StandardCharsets.UTF_8)));
  }

  private static String numeral(double value) {
    BigDecimal rounded = BigDecimal.valueOf(value).round(DIGITS).stripTrailingZeros();
    return Math.abs(rounded.scale()) > 16 ? rounded.toString() : rounded.toPlainString();
  }

  private static void addPaths(Node node, Path folder, IdentityHashMap<Node, String> scalars)
      throws IOException {
    if (node.namesFile() && !Path.of(node.text()).isAbsolute()) {
      // The file itself may be a link that is meant to be followed later, so only its folder is.
      Path named = node.toFile().toAbsolutePath();
      Path real = named.resolveSibling(".").toRealPath().resolve(named.getFileName());
      Path path = folder.getRoot().equals(real.getRoot()) ? folder.relativize(real) : real;
      String written = path.toString().replace(path.getFileSystem().getSeparator(), "/");
      scalars.put(
          node,
          written.matches("[\\w./][\\w./-]*") ? written : "'" + written.replace("'", "''") + "'");
    }
    if (node.isText()) return;
    for (Node child : node.isList() ? node.items() : node.entries().values())
      addPaths(child, folder, scalars);
  }

  /** An anchor or a merge key can tie a constant to other text, which an edit would then miss. */
  private void requireSameMeaning(Node copy, Map<String, Double> constants) {
    Node written = copy.get("plant").get("constants");
    constants.forEach(
        (name, value) -> {
          if (!written.get(name).is(numeral(value)))
            throw root.get("plant")
                .get("constants")
                .get(name)
                .error(
                    "the value of " + name + " cannot be replaced where it stands",
                    "Write it under plant.constants itself, and not through a merge key");
        });
  }
}

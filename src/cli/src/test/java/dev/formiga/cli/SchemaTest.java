package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.formiga.control.io.InputException;
import dev.formiga.control.scenario.AgentClass;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScenarioFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.jr.ob.JSON;

/** Keeps the schema for editors in step with the reader. */
class SchemaTest {
  private static final String STRANGER = "qqqqqq";

  private final String text = Files.readString(Run.ROOT.resolve("docs/scenario.schema.json"));
  private final Schema schema =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
          .getSchema(text, InputFormat.JSON);

  SchemaTest() throws IOException {}

  @ParameterizedTest
  @MethodSource("dev.formiga.cli.Run#examples")
  void everyExampleIsValid(Path example) throws IOException {
    assertEquals(List.of(), schema.validate(Files.readString(example), InputFormat.YAML));
  }

  /** The reader answers an unknown key with the list of those that it takes there. */
  @ParameterizedTest
  @MethodSource("dev.formiga.cli.Run#examples")
  void theSchemaKnowsEveryKeyThatTheReaderOffers(Path example) throws IOException {
    StringBuilder files = new StringBuilder(Files.readString(example));
    for (AgentClass each : Scenario.load(example).classes())
      files.append(Files.readString(each.scenario().location().file()));
    String own = files.toString();
    Set<String> known = properties(JSON.std.mapFrom(text), new TreeSet<>());
    for (String key : keysBelow(tree(example), "")) {
      try {
        ScenarioFile.read(example).with(key, "1").toScenario();
      } catch (InputException refusal) {
        if (!refusal.getMessage().contains("unknown key")) continue;
        Pattern.compile("(?<=one of |, )\"(\\w+)\"")
            .matcher(refusal.getMessage())
            .results()
            .map(found -> found.group(1))
            .forEach(
                offered ->
                    assertTrue(
                        known.contains(offered)
                            || offered.matches(".*_(rms|mean|peak|last|limit_excess)")
                            || own.contains(offered + ":"),
                        offered + " beside " + key));
      }
    }
  }

  @Test
  void bothRefuseAnUnknownKey() throws IOException {
    Path dosing = Run.example("dosing");
    for (String place :
        List.of(
            "",
            "plant.",
            "plant.state.level.",
            "plant.next.level.",
            "ideal.",
            "ideal.state.",
            "swarm.",
            "simulation.",
            "simulation.faults.")) {
      ScenarioFile changed = ScenarioFile.read(dosing).with(place + STRANGER, "1");
      assertThrows(InputException.class, changed::toScenario, place);
      Map<String, Object> root = tree(dosing);
      Map<String, Object> below = root;
      for (String key : Pattern.compile("\\.").splitAsStream(place).toList()) {
        if (!key.isEmpty()) below = mapping(below.computeIfAbsent(key, any -> new HashMap<>()));
      }
      below.put(STRANGER, "1");
      assertFalse(schema.validate(JSON.std.asString(root), InputFormat.JSON).isEmpty(), place);
    }
    assertEquals(List.of(), schema.validate(JSON.std.asString(tree(dosing)), InputFormat.JSON));
  }

  /** A strange key in each mapping, and in the optional ones that examples may lack. */
  private static List<String> keysBelow(Map<String, Object> node, String prefix) {
    List<String> keys = new ArrayList<>(List.of(prefix + STRANGER));
    if (prefix.isEmpty())
      Stream.of("faults.", "faults.sensor.", "faults.late.", "require.")
          .forEach(below -> keys.add("simulation." + below + STRANGER));
    node.forEach(
        (key, value) ->
            keys.addAll(
                value instanceof Map ? keysBelow(mapping(value), prefix + key + ".") : List.of()));
    return keys;
  }

  private static Set<String> properties(Object part, Set<String> found) {
    if (part instanceof Map<?, ?> map) {
      if (map.get("properties") instanceof Map<?, ?> listed)
        listed.keySet().forEach(key -> found.add(key.toString()));
      map.values().forEach(value -> properties(value, found));
    } else if (part instanceof List<?> list) {
      list.forEach(value -> properties(value, found));
    }
    return found;
  }

  private static Map<String, Object> tree(Path file) throws IOException {
    return mapping(new Load(LoadSettings.builder().build()).loadFromString(Files.readString(file)));
  }

  @SuppressWarnings("unchecked")
  private static Map<String, Object> mapping(Object value) {
    return (Map<String, Object>) value;
  }
}

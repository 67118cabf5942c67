package dev.formiga.cli;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.core.importer.Location;
import com.tngtech.archunit.junit.AnalyzeClasses;
import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.lang.ArchRule;
import dev.formiga.control.geometry.Descent;
import dev.formiga.control.model.FinitePlant;
import dev.formiga.control.model.Plant;
import dev.formiga.control.model.kernel.Kernel;
import dev.formiga.control.model.objective.Objective;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.ScaleKey;
import dev.formiga.control.yaml.ScenarioFile;
import dev.formiga.control.yaml.ScenarioText;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.control.yaml.WiringReader;
import dev.formiga.runtime.law.Law;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

@AnalyzeClasses(
    packages = "dev.formiga",
    importOptions = {ImportOption.DoNotIncludeTests.class, ArchitectureTest.NoTestJars.class})
class ArchitectureTest {
  /** Leaves out the test helpers that another module shares as a jar. */
  static final class NoTestJars implements ImportOption {
    @Override
    public boolean includes(Location location) {
      return !location.contains("-tests.jar");
    }
  }

  private static final List<String> LIBRARIES =
      List.of("src/runtime", "src/agent", "src/control", "src/fleet", "simulator");
  private static final String YAML = "dev.formiga.control.yaml";
  private static final String PLANTS = "dev.formiga.control.model.plants.";
  private static final String PACKAGE_ROW = "(?m)^\\| `([a-z.]+)` \\| `[A-Z]";

  @ArchTest
  static final ArchRule MODULES_LOOK_ONLY_DOWN =
      layeredArchitecture()
          .consideringOnlyDependenciesInLayers()
          .layer("runtime")
          .definedBy("dev.formiga.runtime..")
          .layer("agent")
          .definedBy("dev.formiga.agent..")
          .layer("control")
          .definedBy("dev.formiga.control..")
          .layer("fleet")
          .definedBy("dev.formiga.fleet..")
          .layer("simulator")
          .definedBy("dev.formiga.simulator..")
          .layer("cli")
          .definedBy("dev.formiga.cli..")
          .whereLayer("runtime")
          .mayNotAccessAnyLayer()
          .whereLayer("agent")
          .mayOnlyAccessLayers("runtime")
          .whereLayer("control")
          .mayOnlyAccessLayers("runtime")
          .whereLayer("fleet")
          .mayOnlyAccessLayers("runtime", "agent", "control")
          .whereLayer("cli")
          .mayNotBeAccessedByAnyLayer();

  @ArchTest
  static final ArchRule THE_RUNTIME_NEEDS_ONLY_THE_JDK =
      classes()
          .that()
          .resideInAPackage("dev.formiga.runtime..")
          .should()
          .onlyDependOnClassesThat()
          .resideInAnyPackage("dev.formiga.runtime..", "java..", "org.jspecify..");

  @ArchTest
  static final ArchRule THE_AGENT_ADDS_ONLY_PAHO_AND_SLF4J =
      classes()
          .that()
          .resideInAPackage("dev.formiga.agent..")
          .should()
          .onlyDependOnClassesThat()
          .resideInAnyPackage(
              "dev.formiga.agent..",
              "dev.formiga.runtime..",
              "java..",
              "javax..",
              "org.jspecify..",
              "org.eclipse.paho..",
              "org.slf4j..");

  /** The one exception is that Scenario.load and Scenario.parse call the YAML reader. */
  @ArchTest
  static final ArchRule PACKAGES_HAVE_NO_CYCLES =
      slices()
          .matching("dev.formiga.(**)")
          .should()
          .beFreeOfCycles()
          .ignoreDependency(Scenario.class, ScenarioFile.class);

  @ArchTest
  static final ArchRule ONLY_THE_READER_KNOWS_YAML =
      noClasses()
          .that()
          .resideOutsideOfPackage(YAML)
          .should()
          .dependOnClassesThat(
              resideInAnyPackage(YAML, "org.snakeyaml..")
                  .and(
                      not(
                          belongToAnyOf(
                              ScenarioFile.class,
                              ScaleKey.class,
                              ScenarioText.class,
                              StoredModel.class,
                              WiringReader.class))));

  @ArchTest
  static final ArchRule THE_MODEL_KNOWS_NO_READER_SOLVER_OR_FILTER =
      noClasses()
          .that()
          .resideInAnyPackage("..control.model..", "..control.dynamics..", "..control.internal..")
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(
              YAML, "..control.scenario..", "..control.solve..", "..control.filter..");

  @ArchTest
  static void onlyItsPackageAndTheReaderKnowAKindOfPlant(JavaClasses all) {
    for (String kind : List.of("bool", "equations", "graph", "grid", "linear", "markov")) {
      // The variables that a robot has beside its pose are a plant of equations.
      String holder = kind.equals("equations") ? "grid" : kind;
      noClasses()
          .that()
          .resideOutsideOfPackages(PLANTS + kind, PLANTS + holder, YAML)
          .should()
          .dependOnClassesThat()
          .resideInAPackage(PLANTS + kind)
          .check(all);
    }
  }

  @ArchTest
  static final ArchRule ONLY_THOSE_WHO_BUILD_SCENARIOS_KNOW_A_KIND_OF_OBJECTIVE =
      noClasses()
          .that()
          .resideOutsideOfPackages("..model.objective", "..control.scenario", YAML)
          .should()
          .dependOnClassesThat(assignableTo(Objective.class).and(not(type(Objective.class))));

  /** FinitePlant is no kind: it is what any plant implements to be designed on a kernel. */
  @ArchTest
  static void onlyItsPackageAsksWhatKindALawOrAPlantIs(JavaClasses all) {
    List<String> found =
        all.stream()
            .flatMap(type -> type.getInstanceofChecks().stream())
            .filter(check -> isKindOf(check.getRawType(), Law.class, Plant.class, Kernel.class))
            .filter(check -> !check.getRawType().isEquivalentTo(FinitePlant.class))
            .filter(check -> !check.getOwner().getOwner().getPackageName().equals(YAML))
            .filter(
                check ->
                    !check
                        .getOwner()
                        .getOwner()
                        .getPackage()
                        .equals(check.getRawType().getPackage()))
            .map(check -> check.getRawType().getSimpleName() + check.getSourceCodeLocation())
            .toList();
    assertEquals(List.of(), found);
  }

  private static boolean isKindOf(JavaClass type, Class<?>... kinds) {
    return Arrays.stream(kinds).anyMatch(type::isAssignableTo);
  }

  @ArchTest
  static final ArchRule ONLY_THE_MQTT_TRANSPORT_KNOWS_PAHO =
      noClasses()
          .that()
          .resideOutsideOfPackage("dev.formiga.agent.mqtt")
          .should()
          .dependOnClassesThat()
          .resideInAPackage("org.eclipse.paho..");

  @ArchTest
  static final ArchRule THE_FLEET_RUNS_ON_ANY_TRANSPORT =
      noClasses()
          .that()
          .resideInAPackage("dev.formiga.fleet..")
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage("dev.formiga.agent.link", "dev.formiga.agent.mqtt");

  @ArchTest
  static void librariesNameNoFlag(JavaClasses unused) throws IOException {
    Pattern flagInText = Pattern.compile("\"([^\"\\n]*[ (`])?--[a-z]{2}");
    for (String module : LIBRARIES) {
      try (Stream<Path> files = Files.walk(Run.ROOT.resolve(module + "/src/main/java"))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          assertFalse(flagInText.matcher(Files.readString(file)).find(), file.toString());
        }
      }
    }
  }

  @ArchTest
  static void modulesExportThePackagesThatTheManualLists(JavaClasses unused) throws IOException {
    Set<String> exported = new TreeSet<>();
    for (String module : LIBRARIES) {
      Path descriptor = Run.ROOT.resolve(module + "/src/main/java/module-info.java");
      exported.addAll(matches("exports dev\\.formiga\\.([a-z.]+);", Files.readString(descriptor)));
    }
    String manual = Files.readString(Run.ROOT.resolve("docs/library.md"));
    assertEquals(matches(PACKAGE_ROW, manual), exported);
  }

  @ArchTest
  static void theManualNamesEveryExportedType(JavaClasses all) throws IOException {
    String manual = Files.readString(Run.ROOT.resolve("docs/library.md"));
    Set<String> packages = matches(PACKAGE_ROW, manual);
    Set<String> named = matches("`(\\w+)`", manual);
    List<String> unnamed =
        all.stream()
            .filter(
                type -> type.isTopLevelClass() && type.getModifiers().contains(JavaModifier.PUBLIC))
            .filter(type -> packages.contains(type.getPackageName().replace("dev.formiga.", "")))
            .map(JavaClass::getSimpleName)
            .filter(name -> !named.contains(name))
            .toList();
    assertEquals(List.of(), unnamed);
  }

  private static Set<String> matches(String pattern, String text) {
    return Pattern.compile(pattern)
        .matcher(text)
        .results()
        .map(match -> match.group(1))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** Any other threads would escape a caller's ThreadLimit. */
  @ArchTest
  static final ArchRule DESIGNS_AND_FILTERS_GET_THEIR_THREADS_FROM_ONE_PLACE =
      noClasses()
          .that()
          .resideInAPackage("dev.formiga.control..")
          .and()
          .resideOutsideOfPackage("..internal.threads")
          .should()
          .dependOnClassesThat(assignableTo(Executor.class))
          .orShould()
          .callConstructorWhere(target(owner(assignableTo(Thread.class))))
          .orShould()
          .callMethodWhere(target(nameMatching("parallel.*")));

  /**
   * A nested type may repeat another's name, as Builder does, but not a top-level one's. Users'
   * programs name Descent.Objective, so it stays.
   */
  @ArchTest
  static void aTypesNameMeansOneThing(JavaClasses all) {
    Map<String, List<JavaClass>> byName =
        all.stream()
            .filter(type -> !type.isAnonymousClass() && !type.getName().endsWith("package-info"))
            .filter(type -> !type.isEquivalentTo(Descent.Objective.class))
            .collect(Collectors.groupingBy(JavaClass::getSimpleName));
    List<String> repeated =
        byName.values().stream()
            .filter(
                types -> types.size() > 1 && types.stream().anyMatch(JavaClass::isTopLevelClass))
            .flatMap(types -> types.stream().map(JavaClass::getName))
            .toList();
    assertEquals(List.of(), repeated);
  }

  @ArchTest
  static final ArchRule ONLY_COMMANDS_PRINT =
      noClasses()
          .that()
          .resideOutsideOfPackage("dev.formiga.cli..")
          .should(ACCESS_STANDARD_STREAMS);
}

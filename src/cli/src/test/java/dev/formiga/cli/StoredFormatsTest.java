package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.formiga.control.Synthesizer;
import dev.formiga.control.scenario.Scenario;
import dev.formiga.control.yaml.StoredModel;
import dev.formiga.fleet.model.ControllerModels;
import dev.formiga.fleet.source.ControllerMatch;
import dev.formiga.fleet.source.PayloadSourceFactory;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.SafeAction;
import dev.formiga.runtime.law.GaussianLaw;
import dev.formiga.runtime.wire.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What users stored must open, whole, in every later version. Never regenerate these files. */
class StoredFormatsTest {
  private static final Path V1 = Run.ROOT.resolve("src/cli/src/test/resources/v1");
  private static final Path V2 = V1.resolveSibling("v2");

  @ParameterizedTest
  @ValueSource(strings = {"named", "tilted", "cells", "linear", "exponential"})
  void aVersionOneScenarioAndItsControllerStillOpen(String name, @TempDir Path folder)
      throws IOException {
    Path law = V1.resolve(name + ".fpc");
    Run.formiga("check", V1.resolve(name + ".yaml")).succeeded();
    Run.formiga("export", law, "-o", folder.resolve("law.csv")).succeeded();
    assertEquals(
        Files.readAllLines(V1.resolve(name + ".csv")),
        Files.readAllLines(folder.resolve("law.csv")));
    List<String> shown = Run.formiga("inspect", law).succeeded().out().lines().toList();
    assertTrue(shown.containsAll(Files.readAllLines(V1.resolve(name + ".txt"))), shown.toString());
  }

  @ParameterizedTest
  @ValueSource(strings = {"named", "tilted", "cells", "linear", "exponential"})
  void aVersionOneControllerKeepsItsBytesAndRunsWithItsScenario(String name) throws IOException {
    Controller controller = Controller.load(V1.resolve(name + ".fpc"));
    assertEquals(controller.digest(), controller.withOrigin(null).digest());
    Scenario scenario = Scenario.load(V1.resolve(name + ".yaml"));
    ControllerMatch.requireDesignedFrom(controller, scenario);
    assertEquals(
        !controller.swarm().shared(),
        new ControllerModels(scenario, PayloadSourceFactory.Options.DEFAULT)
            .payloadSource(controller)
            .putPayload(0, 0, new Frame()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"named", "tilted", "cells", "linear", "exponential", "genes", "shifted", "scaled"})
  void aVersionTwoControllerStillOpensAndKnowsItsScenario(String name, @TempDir Path folder)
      throws IOException {
    Path law = V2.resolve(name + ".fpc");
    assertEquals(2, Files.readAllBytes(law)[8]);
    Run.formiga("export", law, "-o", folder.resolve("law.csv")).succeeded();
    assertEquals(
        Files.readAllLines(V2.resolve(name + ".csv")),
        Files.readAllLines(folder.resolve("law.csv")));
    Controller controller = Controller.load(law);
    assertEquals(List.of("tilted", "shifted").contains(name), controller.takesFeedback());
    Scenario scenario = Scenario.load(V2.resolve(name + ".yaml"));
    assertTrue(StoredModel.matches(controller, scenario));
    Scenario model =
        new ControllerModels(null, PayloadSourceFactory.Options.DEFAULT).model(controller);
    assertEquals(name.equals("exponential"), model == null);
    if (model != null)
      assertEquals(
          Synthesizer.synthesize(scenario).cost(), Synthesizer.synthesize(model).cost(), 1e-9);
  }

  @Test
  void aStoredSafeActionKeepsTheStdThatNamesTheState() throws IOException {
    Controller controller = Controller.load(V2.resolve("scaled.fpc"));
    GaussianLaw nominal = (GaussianLaw) ((SafeAction.Nominal) controller.safeAction()).law();
    GaussianLaw.GaussianSampler sampler = nominal.sampler();
    assertTrue(sampler.mean(0, new double[] {2}, new double[1]));
    assertEquals(0.3 + 0.05 * 4, sampler.scale(0) * nominal.factor(0, 0, 0), 1e-12);
  }
}

package dev.formiga.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

class ReportTest {
  private static final String TANK =
      """
      plant:
        type: equations
        state: {level: {range: [0, 10], points: 41}}
        action: {pump: {values: [0, 1]}}
        next: {level: {mean: 0.7*level + 3*pump, std: 0.1}}
      swarm: {agents: 100, coupling: shared}
      ideal: {state: {normal: {level: {mean: 5, std: 0.3}}}}
      initial: {normal: {level: {mean: 5, std: 0.2}}}
      horizon: 20
      safe_action: {pump: 0}
      simulation:
        require: {never: {"</script><i>dry": level < 1}}
      """;

  private static Browser browser;

  @TempDir private Path folder;

  @BeforeAll
  static void openBrowser() {
    browser = new Browser();
  }

  @AfterAll
  static void closeBrowser() {
    if (browser != null) browser.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"patrol", "switch", "cart", "gather"})
  void eachKindOfPlantIsDrawnOnAPhone(String example) {
    show(Run.example(example), 0);
    browser.screen(360, true).assertDrawn();
    assertTrue(
        headings().containsAll(List.of("What happened", "Predicted against observed", "The law")));
    assertFalse(browser.text().matches("(?s).*(undefined|NaN|null).*"), browser.text());
  }

  @Test
  void aBidDrawsItsFigureAndListsEveryScale() throws IOException {
    Path lamps =
        scenario(
            """
            plant: {type: markov, states: [one], actions: [dark, lit], transitions: {dark: [[1]], lit: [[1]]}}
            swarm: {agents: 10000}
            horizon: 4
            objective: {type: track, output: action, reference: baseline + 0.1, weight: 1e6}
            simulation: {runs: 5, require: {precision: {min: 0.8}}}
            """);
    Path page = folder.resolve("bid.html");
    Run run = Run.formiga("bid", lamps, "--report", page, "--json").succeeded();
    // Half of the lamps can be added, so the precision is 0.8 where 0.625 is asked for.
    assertEquals(0.625, run.number("amplitude"), 0.02 * 0.625);
    browser.open(page);
    browser.screen(360, true).assertDrawn();
    assertTrue(browser.find("table").getText().matches("(?s).*met.*failed.*precision.*"));
  }

  @Test
  void aFailureComesFirstWithItsFaultAndItsNameAsText() throws IOException {
    show(scenario(TANK + "  faults: {outage: [4, 16]}\n"), 1);
    assertEquals("No-go: 1 of 1 requirement failed", headings().get(0));
    String verdict = browser.find(".verdict").getText();
    assertTrue(verdict.contains("</script><i>dry") && verdict.contains("--seed 1"), verdict);
    assertTrue(browser.find(".legend").getText().contains("outage"));
    assertEquals("20%", browser.evaluate("document.querySelector('.track i').style.left"));
  }

  @Test
  void aBrokenLimitIsDrawnAndALevelOffTheGridIsMarked() throws IOException {
    String yaml = TANK.replace("{pump: 0}", "{pump: 1}").replace("level < 1}", "level > 9}");
    String strong =
        yaml.replace("3*pump, std: 0.1}}", "dose*pump, std: 0.1}}\n  constants: {dose: 3}");
    show(scenario(strong + "  truth: {dose: 7}\n  faults: {outage: [4, 19]}\n"), 1);
    // With every pump on, the level settles at 7 / (1 − 0.7) = 23.3.
    assertTrue(browser.text().contains("values off the grid, up to 23."), browser.text());
    assertTrue(browser.text().contains("Share of agents with pump = 1"), browser.text());
    browser.find(".plot").sendKeys(Keys.END);
    assertTrue(browser.find(".legend").getText().contains("dry limit 9"), browser.text());
  }

  @Test
  void theKeyboardReadsAndZoomsAChart() throws IOException {
    show(scenario(TANK), 0);
    WebElement chart = browser.find(".plot");
    String range = "(({min, max}) => `${min} to ${max}`)([...plots.values()][0].plot.scales.x)";
    chart.sendKeys(Keys.HOME, Keys.RIGHT, Keys.RIGHT);
    assertTrue(browser.find(".legend").getText().endsWith("step 2"), browser.text());
    chart.sendKeys("+");
    assertEquals("0 to 10", browser.evaluate(range));
    chart.sendKeys(Keys.END);
    assertEquals("10 to 20", browser.evaluate(range));
    assertTrue(browser.find(".legend").getText().endsWith("step 20"), browser.text());
    chart.sendKeys(Keys.ESCAPE);
    assertEquals("0 to 20", browser.evaluate(range));
  }

  @Test
  void aHeatMapsReadingFollowsItsSlider() throws IOException {
    show(scenario(TANK.replace("mean: 5, std: 0.3", "mean: 1 + 0.4*t, std: 0.3")), 0);
    String law = "section:has([aria-label^='Probability of each action']) ";
    browser.find(law + ".plot").sendKeys(Keys.RIGHT, Keys.RIGHT.toString().repeat(20), Keys.DOWN);
    // At a level of 5 the pumps are off while the target is 1.4, and on when it is 9.
    assertTrue(browser.find(law + ".legend").getText().contains("level 5, pump 1"), browser.text());
    assertTrue(Double.parseDouble(browser.find(law + ".legend b").getText()) < 0.1);
    browser.evaluate(
        "(input => (input.value = input.max, input.oninput()))(document.querySelector(\""
            + law
            + "input\"))");
    assertTrue(Double.parseDouble(browser.find(law + ".legend b").getText()) > 0.9);
  }

  @Test
  void tooFewRunsGiveNoVerdictAndABreachIsShown() throws IOException {
    String forbid = "{state: {forbid: (level > 5.01)*(level < 5.24), normal:";
    Path scenario = scenario(TANK.replace("{state: {normal:", forbid));
    Path file = folder.resolve("few.html");
    Run.formiga("simulate", scenario, "--runs", 2, "--report", file).succeeded();
    browser.open(file).assertDrawn();
    assertEquals("Too few runs for a verdict", headings().get(0));
    String verdict = browser.find(".verdict.warn").getText();
    assertTrue(verdict.contains("The true plant broke ideal.state.forbid"), verdict);
  }

  @Test
  void theSwarmMovesWithItsSliderAndPlaysToTheEnd() {
    show(Run.example("gather"), 0);
    String picture = "document.querySelector('.slider + figure canvas').toDataURL()";
    Object atEnd = browser.evaluate(picture);
    browser.find(".slider input").sendKeys(Keys.HOME);
    assertEquals("step 0", browser.find(".slider output").getText());
    assertNotEquals(atEnd, browser.evaluate(picture));

    browser.find(".slider input").sendKeys(Keys.END, Keys.LEFT, Keys.LEFT);
    browser.find(".slider button").click();
    browser.await("document.querySelector('.slider button').textContent === 'Play'");
    assertEquals(atEnd, browser.evaluate(picture));
  }

  @Test
  void printingFromADarkScreenDrawsInLightColours() throws IOException {
    show(scenario(TANK), 0);
    String picture = "document.querySelector('canvas').toDataURL()";
    String print = "dispatchEvent(new Event('beforeprint'))";
    browser.screen(1000, false).evaluate(print);
    Object fromLight = browser.evaluate(picture);
    browser.screen(1000, true).evaluate(print);
    assertEquals(fromLight, browser.evaluate(picture));
    browser.evaluate("dispatchEvent(new Event('afterprint'))");
    assertNotEquals(fromLight, browser.evaluate(picture));
  }

  @Test
  void aSweepShowsEachVerdictAndTheFirstFailureInFull() throws IOException {
    Path file = folder.resolve("sweep.html");
    Run.formiga(
        "simulate",
        scenario(TANK),
        "--seed",
        1,
        "--runs",
        5,
        "--sweep",
        "simulation.faults.dead=0.95,0,0.99",
        "--report",
        file);
    browser.open(file).assertDrawn();
    assertEquals(
        List.of(
            "Go at 1 of 3 values of simulation.faults.dead",
            "In full: simulation.faults.dead = 0.95"),
        headings().subList(0, 2));
    assertEquals("0,0.95,0.99", browser.evaluate("[...plots.values()][0].plot.data[0].join()"));
  }

  @Test
  void aPlantThatRunsAwayIsStillDrawn() throws IOException {
    show(
        scenario(
            """
            plant: {type: linear, A: [[30, 0], [1, 1]], B: [[1], [0]], noise: [[1, 0], [0, 1]]}
            ideal: {state: {covariance: [[1, 0], [0, 1]]}, action: {covariance: [[1]]}}
            horizon: 300
            safe_action: none
            simulation: {faults: {outage: [5, 299]}}
            """),
        0);
    assertTrue(browser.find(".legend").getText().contains("cut off"), browser.text());
  }

  @Test
  void theSameTrialGivesTheSameBytes() throws IOException {
    Path file = write(scenario(TANK), 0);
    byte[] first = Files.readAllBytes(file);
    assertArrayEquals(first, Files.readAllBytes(write(scenario(TANK), 0)));
  }

  private Path scenario(String yaml) throws IOException {
    return Files.writeString(folder.resolve("tank.yaml"), yaml);
  }

  private Path write(Path scenario, int status) {
    Path file = folder.resolve("report.html");
    Run run = Run.formiga("simulate", scenario, "--seed", 1, "--runs", 5, "--report", file);
    assertEquals(status, run.status(), run.err());
    return file;
  }

  private void show(Path scenario, int status) {
    browser.open(write(scenario, status)).assertDrawn();
  }

  private static List<String> headings() {
    return browser.findAll("h2").stream().map(WebElement::getText).toList();
  }
}
